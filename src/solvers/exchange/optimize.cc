#include "solvers/exchange/optimize.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "numerics/random.h"
#include "solvers/exchange/annealing.h"
#include "solvers/exchange/exchange.h"
#include "solvers/lloyd/multistart.h"

namespace scorequant {
namespace {

// In a small table the exchange can change which start is best, so it is run on
// as many starts as this much work allows, and in a tiny one on random labels.
constexpr double kFinalistBudget = 2e5;
constexpr double kFreeFinalistBudget = 5e5;
constexpr int64_t kTinyTableRows = 64;
constexpr int64_t kRandomStarts = 200;

// An annealing of free profiled labels costs the rows times the bins.
constexpr int64_t kAnnealingBudget = 1'000'000;
constexpr int64_t kDefaultAnnealings = 32;

// A start that Lloyd's steps have finished, and the exchange has not.
struct Finalist {
  Buffer<int32_t> labels;
  Centroids centroids;
  int64_t steps_left = 0;
};

class Optimizer {
 public:
  Optimizer(Context& context, const WorkRows& rows, const WhitenedBasis& basis,
            const FitRequest& request, double nuisance_weight)
      : context_(context),
        rows_(rows),
        basis_(basis),
        request_(request),
        searched_(basis.objective),
        rule_only_(!basis.objective.ends_in_rule() && !request.free_labels) {
    searched_.nuisance_weight = nuisance_weight;
  }

  Solution Run(std::span<const int32_t> initial_labels) {
    if (request_.initial_labels) TryInitialLabels(initial_labels);
    if (!best_ || request_.restarts) {
      for (Finalist& finalist : FindFinalists()) Settle(std::move(finalist));
      const bool tiny = context_.ranks().Total(rows_.size()) <= kTinyTableRows;
      if (!rule_only_ && (!best_ || (tiny && !request_.restarts))) {
        TryRandomLabels(tiny ? kRandomStarts : 1);
      }
      if (request_.free_labels && basis_.objective.nuisance_rank > 0) {
        TryAnnealing();
      }
    }
    if (!best_) {
      Fail(Status::kNoSolution, "every start with ",
           Counted(request_.n_bins, "bin"),
           " lost a direction whole; scores of rank ", basis_.rank(),
           " whose mean is zero need at least ", basis_.rank() + 1, " bins");
    }
    return std::move(*best_);
  }

 private:
  Finalist Converge(Multistart& search, Centroids centroids) const {
    Finalist finalist{{}, std::move(centroids), request_.max_iterations};
    context_.monitor().Progress("whole table", 0);
    finalist.labels =
        search.Converge(searched_, finalist.centroids, finalist.steps_left);
    return finalist;
  }

  // The search's float rows are freed before the exchange starts.
  std::vector<Finalist> FindFinalists() const {
    Multistart search(context_, rows_, basis_, request_);
    std::vector<Centroids> starts = search.FindCentroids(searched_);
    const double budget =
        request_.free_labels ? kFreeFinalistBudget : kFinalistBudget;
    starts.resize(std::min<size_t>(
        starts.size(), 1 + static_cast<size_t>(budget / search.table_work())));
    std::vector<Finalist> finalists;
    finalists.reserve(starts.size());
    for (Centroids& centroids : starts) {
      finalists.push_back(Converge(search, std::move(centroids)));
    }
    return finalists;
  }

  // Lloyd's steps from the given labels are kept only if they end higher.
  void TryInitialLabels(std::span<const int32_t> labels) {
    Finalist given{Buffer<int32_t>(rows_.size()),
                   {Matrix(request_.n_bins, basis_.rank()),
                    Matrix::Identity(basis_.rank())},
                   request_.max_iterations};
    std::ranges::copy(labels, given.labels.data());
    WhitenedSums sums = SumWhitened(context_, rows_, basis_,
                                    given.labels.data(), request_.n_bins);
    RefillEmptyBins(context_, rows_, basis_, sums, given.labels.data());
    const double start = ValueOf(given.labels, given.centroids);
    given.centroids.history = {start};
    Multistart search(context_, rows_, basis_, request_);
    Finalist stepped = Converge(search, given.centroids);
    if (rule_only_ || ValueOf(stepped.labels, given.centroids) > start) {
      stepped.centroids.history.insert(stepped.centroids.history.begin(),
                                       start);
      given = std::move(stepped);
    }
    Settle(std::move(given));
  }

  double ValueOf(const Buffer<int32_t>& labels, Centroids& centroids) const {
    return centroids.Follow(
        SumWhitened(context_, rows_, basis_, labels.data(), request_.n_bins),
        basis_, rule_only_ ? searched_ : basis_.objective, 1);
  }

  void TryRandomLabels(int64_t starts) {
    for (int64_t start = 0; start < starts; ++start) {
      Random random(Hash(request_.seed, context_.ranks().rank()), start);
      Finalist finalist{
          Buffer<int32_t>(rows_.size()), {}, request_.max_iterations};
      for (int32_t& label : finalist.labels.span()) {
        label = static_cast<int32_t>(random.Below(request_.n_bins));
      }
      Settle(std::move(finalist));
    }
  }

  // Starts from the efficient score's intervals and from the best labels so
  // far, in turn.
  void TryAnnealing() {
    if (context_.ranks().distributed()) return;
    const int64_t runs =
        std::min(request_.restarts.value_or(kDefaultAnnealings),
                 kAnnealingBudget / (rows_.size() * request_.n_bins));
    if (runs == 0) return;
    const std::vector<int32_t> intervals =
        EfficientScoreLabels(context_, rows_, basis_, request_.n_bins);
    for (int64_t run = 0; run < runs; ++run) {
      const int32_t* start = best_ ? best_->labels.data() : nullptr;
      if (run % 2 == 0 && !intervals.empty()) start = intervals.data();
      if (start == nullptr) continue;
      Finalist finalist{
          Buffer<int32_t>(rows_.size()), {}, request_.max_iterations};
      std::copy_n(start, rows_.size(), finalist.labels.data());
      AnnealLabels(context_, rows_, basis_, request_,
                   Random(request_.seed, run), finalist.labels.data());
      Settle(std::move(finalist));
    }
  }

  void Settle(Finalist finalist) {
    Solution solution;
    solution.history = std::move(finalist.centroids.history);
    double value = finalist.centroids.value;
    if (rule_only_) {
      solution.rule = basis_.RawRule(finalist.centroids.rule);
      if (finalist.steps_left == 0) {
        solution.stop_reason = StopReason::kMaxIterations;
      }
    } else {
      context_.monitor().Progress("exact finish", 1);
      value = Exchange(context_, rows_, basis_, request_, finalist.steps_left,
                       finalist.labels.data(), solution);
      if (value == -kInfinity) return;
      solution.labels = std::move(finalist.labels);
    }
    context_.monitor().Log(
        LogLevel::kDebug,
        Text("a start settled at ", value, ": ", NameOf(solution.stop_reason)));
    if (value > best_value_) {
      best_value_ = value;
      best_ = std::move(solution);
    }
  }

  Context& context_;
  const WorkRows& rows_;
  const WhitenedBasis& basis_;
  const FitRequest& request_;
  Objective searched_;
  bool rule_only_;  // No exchange, which would take the labels off every rule.
  std::optional<Solution> best_;
  double best_value_ = -kInfinity;
};

}  // namespace

Solution Optimize(Context& context, const WorkRows& rows,
                  const WhitenedBasis& basis, const FitRequest& request,
                  std::span<const int32_t> initial_labels,
                  double nuisance_weight) {
  return Optimizer(context, rows, basis, request, nuisance_weight)
      .Run(initial_labels);
}

}  // namespace scorequant
