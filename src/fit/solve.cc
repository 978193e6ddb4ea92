#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/bin_order.h"
#include "fit/steps.h"
#include "information/information.h"
#include "rule/predict.h"
#include "solvers/exchange/optimize.h"
#include "solvers/floors/auction.h"
#include "solvers/floors/constrained_kmeans.h"
#include "solvers/intervals/interval_rule.h"
#include "solvers/lloyd/quick_rule.h"

namespace scorequant {
namespace {

// The plain profiled optimum keeps no more of the nuisance block than its
// sampling noise, and then fails on fresh rows. So a rule maximises the
// profiled objective plus a weight times that block's log determinant. With n
// effective rows and k parameters of interest, noise in the fitted slopes costs
// fresh rows about noise_cost / b for a retained nuisance fraction b, where
// noise_cost is k / n. The weight noise_cost / b has the same slope in b, and
// so is best.
constexpr double kLargestNuisanceWeight = 0.3;

double FirstNuisanceWeight(double noise_cost) {
  // Below this, the block would be noise in the samples that starts run on.
  constexpr double kLeast = 1e-3;
  // The weight per retained fraction at which Gaussian scores settle in 8 bins.
  constexpr double kTypicalPrice = 0.15;
  return std::clamp(std::sqrt(kTypicalPrice * noise_cost), kLeast,
                    kLargestNuisanceWeight);
}

// Whether `weight` is at least half the best one for the bins that it gave, and
// these keep a nuisance block well above its noise.
bool KeepsNuisance(const BinSums& sums, const Criterion& criterion,
                   double noise_cost, double weight) {
  const WhitenedBins bins = WhitenBins(sums, criterion);
  const double best =
      noise_cost / std::max(SmallestNuisanceFraction(bins), kRankTolerance);
  return 2 * weight >= best &&
         NuisanceMargin(sums, bins) >= 2 * kTrustedNuisanceMargin;
}

class BinFinder {
 public:
  BinFinder(FitPlan& plan, Fit& fit) : plan_(plan), fit_(fit) {}

  Solution Run() {
    SolveFreely();
    if (plan_.constrained()) ObeyFloors();
    fit_.retention = Retention();
    return std::move(solution_);
  }

 private:
  Solution SolveIntervals(const Floors* floors) {
    return FitIntervals(plan_.solving(), plan_.rows(), plan_.basis,
                        table_.scaling(), *plan_.scalar_column, request_.n_bins,
                        floors);
  }

  Solution Search(double nuisance_weight) {
    if (request_.effort == Effort::kQuick) {
      Objective searched = plan_.basis.objective;
      searched.nuisance_weight = nuisance_weight;
      std::optional<Solution> quick = QuickRule(
          plan_.solving(), plan_.rows(), plan_.basis, searched, request_);
      if (quick) return std::move(*quick);
      plan_.MergeRows();
    }
    return Optimize(plan_.solving(), plan_.rows(), plan_.basis, request_,
                    InitialLabels(), nuisance_weight);
  }

  void SolveFreely() {
    if (plan_.scalar_column) return Adopt(SolveIntervals(nullptr));
    if (plan_.basis.objective.nuisance_rank == 0) return Adopt(Search(0));
    const double noise_cost =
        static_cast<double>(request_.criterion.interest.size()) /
        plan_.whole.EffectiveRows(0);
    for (double weight = FirstNuisanceWeight(noise_cost);;
         weight = std::min(2 * weight, kLargestNuisanceWeight)) {
      Adopt(Search(weight));
      if (request_.free_labels) return;
      fit_.nuisance_weight = weight;
      if (KeepsNuisance(fit_.sums, request_.criterion, noise_cost, weight) ||
          weight == kLargestNuisanceWeight) {
        return;
      }
    }
  }

  // For plan_.rows(). Equal rows take the label of the last of them.
  std::vector<int32_t> InitialLabels() {
    if (!request_.initial_labels) return {};
    const std::vector<int32_t>& given = *request_.initial_labels;
    if (!plan_.merged) return given;
    // Each rank knows the labels of some merged rows.
    std::vector<double> pooled(plan_.rows().size());
    for (size_t i = 0; i < given.size(); ++i) {
      pooled[plan_.merged->merged_into[i]] = given[i];
    }
    context_.ranks().Max(pooled);
    return {pooled.begin(), pooled.end()};
  }

  // Returns whether the order of the bins decided any label.
  bool LabelRows() {
    fit_.labels.Reserve(table_.rows());
    if (!request_.free_labels) {
      return LabelFittedRows(context_, solution_.rule, table_.scores(),
                             fit_.labels.data());
    }
    for (int64_t i = 0; i < table_.rows(); ++i) {
      fit_.labels[i] =
          solution_.labels[plan_.merged ? plan_.merged->merged_into[i] : i];
    }
    return false;
  }

  // Labels the table with a solution, and puts its bins in order. Reordering a
  // rule changes how it breaks ties, so tied rows are predicted again.
  void Adopt(Solution solution) {
    solution_ = std::move(solution);
    const bool tied = context_.ranks().Total(LabelRows() ? 1 : 0) > 0;
    for (int attempt = 0;; ++attempt) {
      fit_.sums = SumBins(context_, table_,
                          Labels(fit_.labels.span(), request_.n_bins));
      const std::vector<int> order = CanonicalOrder(fit_.sums);
      if (std::ranges::is_sorted(order) || attempt == request_.n_bins) return;
      Reorder(order, solution_.rule);
      Reorder(order, fit_.sums);
      Reorder(order, solution_.labels.span().first(
                         solution_.labels.empty() ? 0 : plan_.rows().size()));
      Reorder(order, fit_.labels.span());
      if (!tied) return;
      const Buffer<int32_t> renamed = std::move(fit_.labels);
      LabelRows();
      const bool same = std::ranges::equal(renamed.span(), fit_.labels.span());
      if (context_.ranks().Total(same ? 0 : 1) == 0) return;
    }
  }

  double Retention() const {
    return ComputeInformation(fit_.sums, request_.criterion,
                              table_.description().model)
        .Retention(request_.criterion.kind);
  }

  bool Meets(const Floors& floors) {
    // Where the squares of weights underflow, Floors::MetBy is too kind.
    for (const double squares : fit_.sums.squared_weights) {
      if (floors.effective_rows > 0 && squares == 0) return false;
    }
    return FirstNonpositiveBin(fit_.sums) < 0 &&
           FloorsHold(context_, plan_.table_rows, floors, fit_.labels.data(),
                      request_.n_bins);
  }

  // Whether signed weights leave the adopted bins a retention.
  bool Sound() const {
    if (!plan_.is_signed) return true;
    if (FirstNonpositiveBin(fit_.sums) >= 0) return false;
    const WhitenedBins bins = WhitenBins(fit_.sums, request_.criterion);
    RequireInformation(bins);
    return !KeepsMoreThanAll(bins);
  }

  // Adopts bins that meet the floors, unless those in hand do. Returns why it
  // found none.
  std::optional<Error> Enforce(const Floors& floors) {
    if (Meets(floors)) return std::nullopt;
    if (free_labels_.empty() && !plan_.scalar_column) {
      const int32_t* labels = plan_.WorkLabels(solution_, fit_);
      free_labels_.assign(labels, labels + plan_.rows().size());
    }
    Objective objective = plan_.basis.objective;
    if (objective.nuisance_rank > 0) {
      objective.nuisance_weight = fit_.nuisance_weight;
    }
    try {
      Adopt(plan_.scalar_column
                ? SolveIntervals(&floors)
                : OptimizeWithFloors(plan_.solving(), plan_.rows(), plan_.basis,
                                     objective, request_, floors,
                                     free_labels_.data()));
    } catch (const Error& failure) {
      const Status status = failure.status();
      if (status != Status::kInfeasible && status != Status::kNoSolution) throw;
      return failure;
    }
    if (Meets(floors)) return std::nullopt;
    return Error(Status::kNoSolution,
                 "the bins that were found meet the floors only to rounding");
  }

  // Like Enforce, but the bins must also have a retention and a background that
  // is positive and, if possible, as large as its own error.
  std::optional<Error> MakeUsable(Floors floors) {
    const double asked = request_.floors.background_rows;
    floors.background_rows =
        std::max(asked, plan_.background.empty() ? 0.0 : 1.0);
    std::optional<Error> failure = Enforce(floors);
    if (failure && plan_.is_signed && !plan_.background.empty() && asked == 0) {
      floors.background_rows = Floors::kBarelyPositive;
      failure = Enforce(floors);
    }
    if (failure) return failure;
    const auto effective_rows = [](const Occupancy& bin) {
      return std::max(0.5,
                      bin.background * bin.background / bin.squared_background);
    };
    const auto weight = [](const Occupancy& bin) { return bin.weight; };
    Solution first{solution_.rule, {}, solution_.stop_reason, {}};
    if (RaiseUntilSound(floors, &Floors::background_rows, effective_rows)) {
      return std::nullopt;
    }
    Adopt(std::move(first));
    if (RaiseUntilSound(floors, &Floors::weight, weight)) return std::nullopt;
    return Error(
        Status::kNoSolution,
        Text("negative weights push the retention above 1 in every rule with ",
             Counted(request_.n_bins, "bin"),
             " that was found; use fewer bins or more rows"));
  }

  // Cancellations in a small bin are what pushes a retention above 1. So one
  // floor is set to twice the `size` of the smallest bin, until none does.
  bool RaiseUntilSound(Floors floors, double Floors::*floor,
                       double (*size)(const Occupancy&)) {
    while (!Sound()) {
      double least = kInfinity;
      for (const Occupancy& bin :
           SumOccupancy(context_, plan_.table_rows, fit_.labels.data(),
                        request_.n_bins)) {
        least = std::min(least, size(bin));
      }
      floors.*floor = 2 * least;
      if (least <= 0 || Meets(floors) || Enforce(floors)) return false;
    }
    return true;
  }

  // Also sets free_retention, which shows what floors cost: it is that of the
  // fit without the user's floors or, if there are none, without any at all.
  void ObeyFloors() {
    const bool floored = request_.floors.any();
    const bool sound = Sound();
    const double free_retention = sound ? Retention() : kNoValue;
    const AffineRule free_rule = solution_.rule;
    std::optional<Error> failure = MakeUsable({});
    if (floored && failure) {
      fit_.no_free_retention = failure->what();
    } else if (floored) {
      fit_.free_retention = Retention();
    } else if (!sound) {
      fit_.no_free_retention =
          "the free bins have no retention: negative weights push it above 1, "
          "or leave a bin without positive weight";
    } else if (!(solution_.rule == free_rule)) {
      fit_.free_retention = free_retention;
    }
    if (floored) failure = MakeUsable(request_.floors);
    if (failure) throw Error(*failure);
  }

  FitPlan& plan_;
  Fit& fit_;
  Context& context_ = plan_.context;
  const Table& table_ = plan_.table;
  const FitRequest& request_ = plan_.request;
  std::vector<int32_t> free_labels_;  // Of plan_.rows(), once floors bind.
  Solution solution_;
};

}  // namespace

Solution SolveFit(FitPlan& plan, Fit& fit) {
  return BinFinder(plan, fit).Run();
}

}  // namespace scorequant
