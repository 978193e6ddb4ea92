#include "evaluate/cross_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "evaluate/folds.h"
#include "evaluate/portion_fit.h"

namespace scorequant {
namespace {

// A large table is refitted on a subsample that meets all three.
constexpr double kLeastRefittedRows = 10000;
constexpr double kLeastRefittedRowsPerBin = 50;
constexpr double kLeastRefittedShare = 0.01;
// It grows by this factor while it is too small to be fitted.
constexpr double kSubsampleGrowth = 4;

Criterion ForShare(Criterion criterion, double share) {
  for (double& value : criterion.outside.values()) value *= share;
  return criterion;
}

// `part` is that share of `table`, for which the request was made.
Fit Refit(Context& context, const Table& table, const Table& part, double share,
          FitRequest request) {
  request.criterion = ForShare(request.criterion, share);
  request.floors.weight *= part.scaling().weight / table.scaling().weight;
  const auto is_present = [&](int c) { return c < part.n_classes(); };
  if (request.floors.any() &&
      std::ranges::all_of(request.floor_classes, is_present)) {
    try {
      return FitPortion(context, part, request);
    } catch (const Error& failure) {
      if (!LacksSolution(failure.status())) throw;
    }
  }
  // Floors that all rows just meet can be too high for a part. Without them a
  // rule follows the noise more, so the interval errs low.
  request.floors = {};
  request.floor_classes.clear();
  return FitPortion(context, part, request);
}

double RefittedLoss(const BinSums& sums, const Criterion& criterion,
                    const Description& description) {
  const Statistic statistic(Statistic::Kind::kRetention, sums, criterion,
                            description.model, description.weight_kind);
  if (statistic.status() == IntervalStatus::kSingularBinned) return 1;
  if (statistic.status() != IntervalStatus::kOk) {
    Fail(Status::kRefused, "its retention has the status ",
         NameOf(statistic.status()));
  }
  return statistic.loss();
}

// One for each criterion. A refitted rule's loss on all rows is the weighted
// mean of those on its own and on the fold, which gives the last. Taken on the
// fold alone, it would be biased by bins of few rows.
std::vector<Optimism> MeasureOptimism(Context& context, const Table& table,
                                      const Table& sample, double share,
                                      const FitRequest& request,
                                      std::span<const Criterion> criteria) {
  std::vector<double> on_own(criteria.size()), on_all(criteria.size());
  for (int fold = 0; fold < kFolds; ++fold) {
    const Fit fit =
        Refit(context, table, WithoutFold(context, sample, fold, request.seed),
              share * kTrainingShare, request);
    const Buffer<int32_t> labels =
        LabelRows(context, {fit.rule.value()}, sample);
    const BinSums sums =
        SumBins(context, sample, {labels.span(), request.n_bins});
    for (size_t c = 0; c < criteria.size(); ++c) {
      on_own[c] +=
          RefittedLoss(fit.sums, ForShare(criteria[c], share * kTrainingShare),
                       table.description());
      on_all[c] +=
          RefittedLoss(sums, ForShare(criteria[c], share), table.description());
    }
  }
  std::vector<Optimism> optimisms;
  for (size_t c = 0; c < criteria.size(); ++c) {
    if (on_own[c] <= kFolds * kZeroTolerance) {
      Fail(Status::kRefused, "its bins lose nothing of their own rows");
    }
    const double excess = std::max(on_all[c] / on_own[c] - 1, 0.0);
    optimisms.push_back({std::log1p(kFolds * excess), kTrainingShare, share});
  }
  return optimisms;
}

double FirstShare(const Table& table, int n_bins) {
  const double rows =
      std::max(kLeastRefittedRows, kLeastRefittedRowsPerBin * n_bins);
  return std::clamp(
      rows / static_cast<double>(table.row_counts().weighted_rows),
      kLeastRefittedShare, 1.0);
}

// Keeps the cause for which there is no interval, if it has one.
void Withhold(Interval& interval, IntervalStatus cause) {
  const IntervalStatus status = std::min(interval.status, cause);
  interval.WithholdOnTrainingRows();
  interval.status = status;
}

}  // namespace

void CrossFit(Context& context, const Table& table, const FitRequest& request,
              const Criterion& criterion, double level,
              RetentionInterval& result) {
  std::vector<Interval*> intervals;
  std::vector<Criterion> criteria;
  const auto consider = [&](Interval& interval, const Criterion& measure) {
    if (interval.status != IntervalStatus::kOk) {
      Withhold(interval, interval.status);
      return;
    }
    intervals.push_back(&interval);
    criteria.push_back(measure);
  };
  consider(result.interval, criterion);
  if (result.signal) {
    consider(*result.signal, result.assessment.signal.AsCriterion(criterion));
  }
  result.refitted_rows = 0;
  if (intervals.empty()) return;

  for (double share = FirstShare(table, request.n_bins);;
       share = std::min(kSubsampleGrowth * share, 1.0)) {
    try {
      const Table sample =
          share < 1 ? Subsample(context, table, share, request.seed) : table;
      const std::vector<Optimism> optimisms =
          MeasureOptimism(context, table, sample, share, request, criteria);
      for (size_t c = 0; c < intervals.size(); ++c) {
        *intervals[c] = AllowForFit(*intervals[c], optimisms[c], level);
      }
      result.refitted_rows = sample.row_counts().weighted_rows;
      return;
    } catch (const Error& failure) {
      // Data that is valid as a whole can leave a part without information.
      if (!LacksSolution(failure.status()) &&
          failure.status() != Status::kInvalidData) {
        throw;
      }
      if (share < 1) continue;
      for (Interval* interval : intervals) {
        Withhold(*interval, IntervalStatus::kRefitFailed);
      }
      result.assessment.warnings.push_back(
          {"refit_failed",
           Text("there is no interval, since the fit cannot be repeated on "
                "four fifths of the rows: ",
                failure.what())});
      return;
    }
  }
}

void CrossFitBareLabels(Context& context, const Table& table, int n_bins,
                        const Criterion& criterion, double level,
                        RetentionInterval& result) {
  FitRequest request;
  request.n_bins = n_bins;
  request.criterion = criterion;
  const RetentionInterval as_fixed = result;
  CrossFit(context, table, request, criterion, level, result);
  const auto keep_published = [](Interval fixed, Interval& interval) {
    fixed.status = interval.status;
    fixed.corrected_estimate = interval.corrected_estimate;
    fixed.lower = interval.lower;
    fixed.upper = interval.upper;
    interval = fixed;
  };
  keep_published(as_fixed.interval, result.interval);
  if (as_fixed.signal && result.signal)
    keep_published(*as_fixed.signal, *result.signal);
  result.assessment.warnings.push_back(
      {"training_rows",
       "these labels seem to have been fitted to these rows, so lower and "
       "upper "
       "are cross-fitted, and the other figures are too high; give their rule "
       "too"});
}

}  // namespace scorequant
