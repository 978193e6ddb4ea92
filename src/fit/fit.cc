#include "fit/fit.h"

#include <algorithm>
#include <utility>

#include "fit/background.h"
#include "fit/steps.h"
#include "information/whitened_bins.h"
#include "rule/predict.h"
#include "scores/pairing.h"
#include "solvers/exchange/move_scan.h"
#include "table/split.h"

namespace scorequant {
namespace {

// The exchange has scanned the final labels already, unless the weights are
// signed or the rule gives some row another label.
std::optional<FinalScan> ScanLabels(FitPlan& plan, const Solution& solution,
                                    const Fit& fit) {
  const int32_t* labels = plan.WorkLabels(solution, fit);
  const bool scanned =
      solution.scan && !plan.is_signed &&
      std::equal(labels, labels + plan.rows().size(), solution.labels.data());
  if (plan.solving().ranks().Total(scanned ? 0 : 1) == 0) return solution.scan;
  const WhitenedBasis basis =
      plan.is_signed ? WhitenedBasis(SumTable(plan.context, plan.table),
                                     plan.request.criterion)
                     : plan.basis;
  const std::optional<ExchangeState> state =
      ExchangeState::Of(SumWhitened(plan.solving(), plan.rows(), basis, labels,
                                    plan.request.n_bins, Weighting::kSigned),
                        basis);
  if (!state) return std::nullopt;
  return FinalScan{state->metric().value(),
                   ScanMoves(plan.solving(), plan.rows(), basis, labels, *state,
                             {Weighting::kSigned})
                       .best_gain};
}

// The objective and the stability of the final labels, with signed weights.
void MeasureFit(FitPlan& plan, const Solution& solution, Fit& fit) {
  const FitRequest& request = plan.request;
  // The intervals are the best for |w|, which need not be so for w.
  const bool inexact =
      plan.is_signed && solution.stop_reason == StopReason::kExactOptimum;
  fit.stop_reason = inexact ? StopReason::kConverged : solution.stop_reason;
  const std::optional<FinalScan> scan = ScanLabels(plan, solution, fit);
  if (!scan) return;
  fit.best_gain = scan->best_gain;
  fit.exchange_stable = fit.best_gain <= request.gain_tolerance;

  const double offset = request.criterion.traits().lossless_objective;
  fit.objective = scan->value + offset;
  for (const double value : solution.history) {
    const double floor = fit.history.empty() ? -kInfinity : fit.history.back();
    if (value + offset > floor && value + offset < fit.objective) {
      fit.history.push_back(value + offset);
    }
  }
  fit.history.push_back(fit.objective);
}

// A quick fit is not scanned for moves, which would take longer than the fit.
void MeasureQuickFit(const Criterion& criterion, Fit& fit) {
  fit.stop_reason = StopReason::kQuick;
  const WhitenedBins bins = WhitenBins(fit.sums, criterion);
  const std::optional<Metric> metric =
      Metric::Of(Objective::For(criterion.kind, bins.whitening), bins.lost);
  if (!metric) return;
  fit.objective = metric->value() + criterion.traits().lossless_objective;
  fit.history = {fit.objective};
}

// For a table in which every row has weight.
Fit ChooseSolveMeasure(Context& context, const Table& table,
                       const FitRequest& request) {
  FitPlan plan(context, table, request);
  Fit fit;
  fit.solver = plan.solver();
  Solution solution = SolveFit(plan, fit);
  if (!request.free_labels) {
    fit.edges =
        SettleEdges(context, table, Labels(fit.labels.span(), request.n_bins),
                    solution.rule);
  }
  if (solution.stop_reason == StopReason::kQuick) {
    MeasureQuickFit(request.criterion, fit);
  } else {
    MeasureFit(plan, solution, fit);
  }
  fit.rule = std::move(solution.rule);
  return fit;
}

// Rows without weight are left out, so that they cannot change even a sample or
// the order of a sum. The rule then labels them.
Fit FitWeightedRows(Context& context, const Table& table, FitRequest request) {
  if (request.initial_labels) {
    int64_t row = 0;
    std::erase_if(*request.initial_labels,
                  [&](int32_t) { return table.weight(row++) == 0; });
  }
  const Table weighted = WeightedRowsOf(context, table);
  Fit fit = ChooseSolveMeasure(context, weighted, request);
  Buffer<int32_t> labels(table.rows());
  LabelFittedRows(context, *fit.rule, table.scores(), labels.data());
  for (int64_t i = 0, kept = 0; request.free_labels && i < table.rows(); ++i) {
    if (table.weight(i) != 0) labels[i] = fit.labels[kept++];
  }
  fit.labels = std::move(labels);
  return fit;
}

}  // namespace

Fit FitBins(Context& context, const Table& table, const FitRequest& request) {
  CheckBinCount(request.n_bins);
  context.ranks().RequireSame(request.n_bins, "the number of bins");
  const RowCounts& row_counts = table.row_counts();
  if (row_counts.weighted_rows == 0)
    Fail(Status::kInvalidData, "all weights are zero");
  CheckPairing(context, table);
  Fit fit = row_counts.weighted_rows < row_counts.rows
                ? FitWeightedRows(context, table, request)
                : ChooseSolveMeasure(context, table, request);
  if (request.free_labels) fit.rule.reset();
  fit.background = SumBackground(
      context, table, Labels(fit.labels.span(), request.n_bins), request);
  fit.warnings =
      WarningsOnBackground(fit.background, table.description(), request);
  return fit;
}

}  // namespace scorequant
