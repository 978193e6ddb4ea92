#include "evaluate/sweep.h"

#include <algorithm>
#include <cmath>

#include "evaluate/portion_fit.h"
#include "fit/fit.h"

namespace scorequant {
namespace {

// The held-out rows' expected weight over that of the training rows. With
// uneven weights the observed ratio is random, which no interval allows for.
// Frequencies have more effective rows than rows, and pass.
double HeldOutScale(Context& context, const Table& training,
                    const Table& held_out) {
  if (training.portion().share != 1 || held_out.portion().share != 1) {
    return held_out.portion().share / training.portion().share;
  }
  const BinSums own = SumTable(context, training);
  const BinSums other = SumTable(context, held_out);
  const auto uneven = [](const BinSums& sums) {
    return sums.EffectiveRows(0) <
           (1 - 1e-9) * static_cast<double>(sums.counts[0]);
  };
  if (uneven(own) || uneven(other)) {
    Fail(Status::kRefused,
         "with uneven weights and outside information, a sweep on two samples "
         "needs held_out_scale: 1 if the weights of each are the expected "
         "events, or else the ratio of their sizes");
  }
  const double ratio = other.weights[0] / own.weights[0] *
                       (own.scaling.weight / other.scaling.weight);
  // Weights that sum to nothing leave no retention, whatever is added.
  return ratio > 0 ? ratio : 1;
}

bool ShareRows(Context& context, const Table& training, const Table& held_out) {
  const RowMarks known = MarkRows(context, training);
  const RowCounts& own = training.row_counts();
  const RowCounts& other = held_out.row_counts();
  return (own.weighted_rows == other.weighted_rows &&
          own.fingerprint == other.fingerprint) ||
         LookForMarks(context, held_out, held_out.scores(), known,
                      own.weighted_rows)
             .Recognises(known);
}

// The first warning of each code that the sweep as a whole does not have.
void AddEntryWarnings(Sweep& sweep) {
  for (const SweepEntry& entry : sweep.entries) {
    if (!entry.held_out) continue;
    for (const auto& [code, text] : entry.held_out->assessment.warnings) {
      if (std::ranges::count(sweep.warnings, code, &Warning::code) > 0)
        continue;
      sweep.warnings.push_back(
          {code,
           Text("first with ", Counted(entry.n_bins, "bin"), ": ", text)});
    }
  }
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
    fit.emplace(FitPortion(context, training, request));
  } catch (const Error& failure) {
    if (!LacksSolution(failure.status())) throw;
    entry.refusal = failure;
    return entry;
  }
  entry.training_retention = fit->retention;
  const Rule rule{fit->rule.value()};
  const Buffer<int32_t> labels = LabelRows(context, rule, held_out);
  const Labels bins(labels.span(), request.n_bins);
  const RetentionInterval& judged = entry.held_out.emplace(EstimateRetention(
      context, {held_out, bins, {}, &rule}, criterion, level));
  entry.retention = QuotedRetention(judged.interval);
  if (judged.signal) entry.signal_retention = QuotedRetention(*judged.signal);
  const Description& description = training.description();
  entry.training_signal_retention =
      MeasureSignal(
          fit->sums, request.criterion, description,
          ComputeInformation(fit->sums, request.criterion, description.model))
          .retention;
  if (!fit->background.classes.empty() &&
      held_out.n_classes() == training.n_classes() &&
      held_out.description().class_names == description.class_names) {
    entry.background = FindBackground(SumTemplates(context, held_out, bins),
                                      description, fit->background.classes);
  }
  return entry;
}

}  // namespace

Sweep SweepBins(Context& context, const Table& training, const Table& held_out,
                const SweepRequest& request) {
  const Description& description = held_out.description();
  if (!std::ranges::is_sorted(PlaceColumns(
          held_out.columns(), description.column_names, training.columns(),
          training.description().column_names, "the training table"))) {
    Fail(Status::kInvalidArgument,
         "the held-out rows must have their columns in the order of the "
         "training table");
  }
  const bool training_rows = ShareRows(context, training, held_out);
  Sweep sweep;
  sweep.warnings = WarningsOnScores(SumClosure(context, held_out), description);
  Criterion criterion = request.fits.front().criterion;
  double scale = request.held_out_scale;
  if (std::isnan(scale) && !criterion.outside.empty()) {
    scale = HeldOutScale(context, training, held_out);
  }
  for (double& value : criterion.outside.values()) value *= scale;

  for (const FitRequest& fit : request.fits) {
    SweepEntry& entry = sweep.entries.emplace_back(
        TryBins(context, training, held_out, fit, criterion, request.level));
    const auto offer = [&](double figure, std::optional<int>& smallest) {
      if (figure >= request.target) {
        smallest = std::min(entry.n_bins, smallest.value_or(entry.n_bins));
      }
    };
    if (!entry.held_out) continue;
    if (training_rows) {
      entry.held_out->WithholdOnTrainingRows();
      entry.retention = entry.signal_retention = kNoValue;
    }
    const std::optional<Interval>& signal = entry.held_out->signal;
    offer(signal ? entry.signal_retention : entry.retention, sweep.smallest);
    offer(signal.value_or(entry.held_out->interval).lower,
          sweep.smallest_assured);
  }

  if (Estimated(description) && held_out.n_classes() == 0) {
    sweep.warnings.push_back(HeldOutWarning());
  }
  AddEntryWarnings(sweep);
  return sweep;
}

}  // namespace scorequant
