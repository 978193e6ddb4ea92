#include "evaluate/sweep.h"

#include <algorithm>

#include "partition/fit.h"

namespace scorequant {
namespace {

// Whether another number of bins might do. Requests come checked, so the
// invalid argument is more bins than distinct rows.
bool ConcernsBinCount(Status status) {
  return status == Status::kRefused || status == Status::kInfeasible ||
         status == Status::kNoSolution || status == Status::kInvalidArgument;
}

Criterion HeldOutCriterion(Context& context, const Table& training,
                           const Table& held_out, Criterion criterion) {
  if (criterion.outside.empty()) return criterion;
  const double ratio = SumTable(context, held_out).weights[0] /
                       SumTable(context, training).weights[0] *
                       (training.scaling().weight / held_out.scaling().weight);
  // Weights that sum to nothing leave no retention, whatever is added.
  if (ratio > 0) {
    for (double& value : criterion.outside.values()) value *= ratio;
  }
  return criterion;
}

double QuotedRetention(const Interval& interval) {
  if (interval.jackknife_status == IntervalStatus::kOk) {
    return interval.jackknife_estimate;
  }
  return interval.status == IntervalStatus::kTooFewRows ? kNoValue
                                                        : interval.estimate;
}

SweepEntry TryBins(Context& context, const Table& training,
                   const Table& held_out, const FitRequest& request,
                   const Criterion& criterion, double level) {
  SweepEntry entry;
  entry.n_bins = request.n_bins;
  std::optional<Fit> fit;
  try {
    fit.emplace(FitBins(context, training, request));
  } catch (const Error& failure) {
    if (!ConcernsBinCount(failure.status())) throw;
    entry.refusal = failure;
    return entry;
  }
  entry.training_retention = fit->retention;
  const Buffer<int32_t> labels =
      LabelRows(context, fit->rule.value(), held_out);
  entry.retention = QuotedRetention(
      entry.held_out
          .emplace(EstimateRetention(context, held_out,
                                     {labels.span(), request.n_bins}, criterion,
                                     level))
          .interval);
  return entry;
}

}  // namespace

Sweep SweepBins(Context& context, const Table& training, const Table& held_out,
                std::span<const FitRequest> requests, double target,
                double level) {
  CheckColumns(held_out, training.columns(), training.description(),
               "the training table");
  const Criterion criterion =
      HeldOutCriterion(context, training, held_out, requests.front().criterion);
  Sweep sweep;
  for (const FitRequest& request : requests) {
    const SweepEntry& entry = sweep.entries.emplace_back(
        TryBins(context, training, held_out, request, criterion, level));
    const auto offer = [&](double figure, std::optional<int>& smallest) {
      if (figure >= target) {
        smallest = std::min(entry.n_bins, smallest.value_or(entry.n_bins));
      }
    };
    if (!entry.held_out) continue;
    offer(entry.retention, sweep.smallest);
    offer(entry.held_out->interval.jackknife_lower, sweep.smallest_assured);
  }

  const Description& description = held_out.description();
  sweep.warnings = WarningsOnScores(SumClosure(context, held_out), description);
  if (training.census().weighted_rows == held_out.census().weighted_rows &&
      training.census().fingerprint == held_out.census().fingerprint) {
    sweep.warnings.push_back(TrainingRowsWarning("each rule"));
  } else if (Estimated(description)) {
    sweep.warnings.push_back(HeldOutWarning());
  }
  return sweep;
}

}  // namespace scorequant
