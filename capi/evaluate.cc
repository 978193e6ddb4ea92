// Retentions with their intervals, and comparisons.

#include "capi/steps.h"
#include "evaluate/cross_fit.h"

namespace scorequant::capi {
namespace {

// `request` is that of the call's rule, or null if it is not known.
void CrossFitIfOwnRows(Call& call, const FitRequest* request, int n_bins,

                       const Criterion& criterion, double level,
                       RetentionInterval& result) {
  const bool own_rows =
      request != nullptr &&
      AreTrainingRows(*call.rule(), call.table().row_counts());
  const bool on_all_ranks = call.context().ranks().Total(own_rows ? 0 : 1) == 0;
  if (own_rows && on_all_ranks) {
    CrossFit(call.context(), call.table(), *request, criterion, level, result);
  } else if (result.looks_fitted && call.options().Int("fitted_labels") != 1) {
    CrossFitBareLabels(call.context(), call.table(), n_bins, criterion, level,
                       result);
  }
}

sq_report EvaluateTable(Call& call, const Labels& labels,
                        const FitRequest* request, const sq_table* truth,
                        double level) {
  const Batch batch{call.table(), labels, ReadTruth(call, truth), call.rule()};
  const SampleSums sums =
      SumSample(call.context(), batch, call.ReadCriterion());
  const Evaluator evaluator(
      sums, FindClassModel(call.ClassSourcesOf(sums.scores.description),
                           sums.templates));
  Evaluation evaluation =
      evaluator.Finish(evaluator.Sum(call.context(), batch), level);
  CrossFitIfOwnRows(call, request, labels.n_bins(), sums.scores.criterion,
                    level, evaluation.reported);
  return JudgedEvaluation(call, sums, std::move(evaluation), level);
}

sq_report CompareOnTable(Call& call, const Labels& a, const Labels& b,
                         double level) {
  const Criterion criterion = call.ReadCriterion();
  const Table& table = call.table();
  Comparison comparison =
      CompareLabels(call.context(), table, a, b, criterion, level);
  comparison.JudgeOrigin(call.context(), table, call.rules(),
                         call.options().Int("fitted_labels") == 1);
  return ComparisonReport(comparison, criterion.kind, table.description(),
                          level, call.index_base());
}

}  // namespace
}  // namespace scorequant::capi

namespace capi = scorequant::capi;

int32_t sq_retention_ci(const sq_table* table, const int32_t* labels,
                        int64_t n_labels, int32_t n_bins, double level,
                        const sq_options* options, sq_report** out,
                        sq_error* error) {
  return capi::Create(out, error, {options, table}, [&](capi::Call& call) {
    call.CheckLevel(level);
    const scorequant::Criterion criterion = call.ReadCriterion();
    scorequant::RetentionInterval result =
        EstimateRetention(call.context(),
                          {call.table(),
                           call.ReadLabels(labels, n_labels, n_bins),
                           {},
                           call.rule()},
                          criterion, level);
    capi::CrossFitIfOwnRows(call, call.options().request.get(), n_bins,
                            criterion, level, result);
    if (call.options().Int("fitted_labels") == 1 ||
        (call.rule() != nullptr &&
         HoldsTrainingRows(call.context(), *call.rule(), call.table()))) {
      result.WithholdOnTrainingRows();
    }
    return capi::IntervalReport(result, criterion.kind,
                                call.table().description(), level,
                                call.index_base());
  });
}

int32_t sq_labels_evaluate(const sq_table* table, const int32_t* labels,
                           int64_t n_labels, int32_t n_bins,
                           const sq_table* truth, double level,
                           const sq_options* options, sq_report** out,
                           sq_error* error) {
  return capi::Create(out, error, {options, table}, [&](capi::Call& call) {
    call.CheckLevel(level);
    return capi::EvaluateTable(call, call.ReadLabels(labels, n_labels, n_bins),
                               call.options().request.get(), truth, level);
  });
}

int32_t sq_rule_evaluate(const sq_rule* rule, const sq_table* table,
                         const sq_table* truth, double level,
                         const sq_options* options, sq_report** out,
                         sq_error* error) {
  return capi::Create(
      out, error, capi::RulesOnTable(options, table, rule),
      [&](capi::Call& call) {
        call.CheckLevel(level);
        const scorequant::Rule& own = capi::Require(rule, "rule").rule;
        call.RequireWeights();
        const auto bins = LabelRows(call.context(), own, call.table());
        return capi::EvaluateTable(call, {bins.span(), own.n_bins()},
                                   rule->request.get(), truth, level);
      });
}

int32_t sq_labels_compare(const sq_table* table, const int32_t* labels_a,
                          const int32_t* labels_b, int64_t n_labels,
                          int32_t n_bins_a, int32_t n_bins_b, double level,
                          const sq_options* options, sq_report** out,
                          sq_error* error) {
  return capi::Create(out, error, {options, table}, [&](capi::Call& call) {
    call.CheckLevel(level);
    const auto a = call.ReadLabels(labels_a, n_labels, n_bins_a, "labels_a");
    const auto b = call.ReadLabels(labels_b, n_labels, n_bins_b, "labels_b");
    return capi::CompareOnTable(call, a, b, level);
  });
}

int32_t sq_rule_compare(const sq_rule* rule_a, const sq_rule* rule_b,
                        const sq_table* table, double level,
                        const sq_options* options, sq_report** out,
                        sq_error* error) {
  return capi::Create(
      out, error, capi::RulesOnTable(options, table, rule_a, rule_b),
      [&](capi::Call& call) {
        call.CheckLevel(level);
        const scorequant::Rule& a = capi::Require(rule_a, "rule_a").rule;
        const scorequant::Rule& b = capi::Require(rule_b, "rule_b").rule;
        const auto bins_a = LabelRows(call.context(), a, call.table());
        const auto bins_b = LabelRows(call.context(), b, call.table());
        call.RequireWeights();
        return capi::CompareOnTable(call, {bins_a.span(), a.n_bins()},
                                    {bins_b.span(), b.n_bins()}, level);
      });
}
