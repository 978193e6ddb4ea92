#include "capi/evaluate.h"

#include <algorithm>
#include <utility>

#include "capi/bracket.h"
#include "capi/information.h"
#include "capi/interval.h"
#include "capi/rule.h"
#include "capi/table.h"
#include "scores/transform.h"
#include "uncertainty/bracket.h"

namespace scorequant::capi {
namespace {

// Signed components may have yields that are no class's size.
bool HasClassSizes(const Transform& transform) {
  const std::vector<double>& sizes =
      transform.yields.empty() ? transform.fractions : transform.yields;
  return !sizes.empty() && std::ranges::min(sizes) > 0;
}

std::optional<Transform> ReadClassSizes(const Call& call,
                                        const Description& description) {
  const sq_options& options = call.options();
  if (!options.Has("fractions") && !options.Has("yields")) return std::nullopt;
  Transform sizes;
  sizes.input = TransformInput::kRatios;
  sizes.fractions = options.Doubles("fractions");
  sizes.yields = options.Doubles("yields");
  sizes.n_inputs =
      static_cast<int>(std::max(sizes.fractions.size(), sizes.yields.size()));
  MakeProportions(sizes.fractions, "fractions");
  if (!sizes.fractions.empty()) {
    const bool named = std::ssize(description.class_names) == sizes.n_inputs;
    const std::vector<int> dependent = options.Selection(
        "dependent_component",
        named ? description.class_names : std::vector<std::string>(),
        sizes.n_inputs, call.index_base());
    if (dependent.size() > 1) {
      Fail(Status::kInvalidArgument, "dependent_component must be one class");
    }
    sizes.dependent_component =
        dependent.empty() ? sizes.n_inputs - 1 : dependent.front();
  }
  CheckTransform(sizes);
  return sizes;
}

std::optional<sq_report> InformationIfAny(Call& call, const ScoreSums& sums,
                                          const RetentionInterval& result) {
  if (!result.assessment.information) return std::nullopt;
  return InformationReport(call, sums.bins, sums.closure, sums.criterion,
                           sums.description);
}

void AddTruthFields(const Call& call, const SampleSums& sums,
                    const Evaluation& evaluation, double level,
                    sq_report& report) {
  std::optional<sq_report> delivered, interval, gap;
  if (sums.truth && evaluation.delivered && evaluation.gap) {
    const CriterionKind kind = sums.truth->criterion.kind;
    // A claimed score error is not a claim about the true scores.
    Call without_options({}, call.index_base(), nullptr);
    delivered =
        InformationIfAny(without_options, *sums.truth, *evaluation.delivered);
    interval = IntervalReport(call, *evaluation.delivered, kind,
                              sums.truth->description, level);
    gap = ComparisonReport(
        call, *evaluation.gap, kind, sums.scores.description,
        "the reported retention (A) minus the delivered one (B)", level);
  }
  report.AddReport("delivered", std::move(delivered),
                   "The information report of the true scores in these bins");
  report.AddReport("delivered_interval", std::move(interval),
                   "The interval on their retention");
  report.AddReport("gap", std::move(gap),
                   "The paired interval on reported minus delivered");
}

double TrueFloor(const Call& call, const RetentionInterval& reported,
                 CriterionKind kind) {
  const std::optional<Information>& information =
      reported.assessment.information;
  if (!information) return kNoValue;
  return TrueRetentionFloor(kind, reported.interval.jackknife_lower,
                            information->rank,
                            ClaimedScoreError(call.options(), *information));
}

std::optional<ClassModel> FindClassModel(const Call& call,
                                         const Description& description,
                                         const Rule* rule) {
  std::optional<Transform> sizes = description.transform;
  if (!sizes || (sizes->fractions.empty() && sizes->yields.empty())) {
    sizes = ReadClassSizes(call, description);
  }
  if (!sizes && rule != nullptr) sizes = rule->description.transform;
  if (!sizes || !HasClassSizes(*sizes)) return std::nullopt;
  return ClassModel(*sizes, description.class_names);
}

sq_report EvaluateTable(Call& call, const Labels& labels, const Rule* rule,
                        const sq_table* truth, double level) {
  const Batch batch{call.table(), labels, ReadTruth(call, truth)};
  const SampleSums sums =
      SumSample(call.context(), batch, ReadRuleCriterion(call, rule));
  const Evaluator evaluator(sums, ReadClassModel(call, sums, rule));
  return EvaluationReport(
      call, sums, evaluator.Finish(evaluator.Sum(call.context(), batch), level),
      rule, level);
}

}  // namespace

Criterion ReadRuleCriterion(const Call& call, const Rule* rule) {
  Criterion criterion = call.ReadCriterion();
  if (rule != nullptr && !call.options().Has("criterion")) {
    criterion.kind = rule->criterion;
    if (criterion.interest.empty()) criterion.interest = rule->interest;
  }
  return criterion;
}

Truth ReadTruth(Call& call, const sq_table* truth) {
  const Table& table = call.table();
  call.context().ranks().RequireSame(truth != nullptr ? 1 : 0,
                                     "whether there is a truth table");
  if (truth == nullptr) return {};
  return MatchTruth(call.context(), table, truth->table,
                    call.options().Selection(
                        "truth_columns", table.description().column_names,
                        table.columns(), call.index_base()));
}

std::optional<ClassModel> ReadClassModel(const Call& call,
                                         const SampleSums& sums,
                                         const Rule* rule) {
  if (!sums.templates.has_classes) return std::nullopt;
  return FindClassModel(call, sums.scores.description, rule);
}

Warnings WarningsOnClasses(const Call& call, const TemplateSums& templates,
                           const Description& description, const Rule* rule) {
  Warnings warnings;
  if (!templates.has_classes) return warnings;
  const auto model = FindClassModel(call, description, rule);
  if (model && model->scores.rows() == templates.n_classes()) {
    CheckClassShares(*model, templates, warnings);
  }
  return warnings;
}

sq_report EvaluationReport(Call& call, const SampleSums& sums,
                           Evaluation evaluation, const Rule* rule,
                           double level) {
  WarnOfOrigin(rule, sums, evaluation);
  const ScoreSums& scores = sums.scores;
  sq_report report = call.NewReport();
  report.AddReport("information",
                   InformationIfAny(call, scores, evaluation.reported),
                   "The information report of these bins; no value if signed "
                   "weights leave a bin without weight");
  report.AddReport(
      "interval",
      IntervalReport(call, evaluation.reported, scores.criterion.kind,
                     scores.description, level),
      "The interval on their retention");
  AddTruthFields(call, sums, evaluation, level, report);
  std::optional<sq_report> classes;
  if (evaluation.classes)
    classes = ClassReport(call, *evaluation.classes, level);
  report.AddReport("class_information", std::move(classes),
                   "What the bins truly keep, found from the rows' classes");
  report.AddDouble("true_retention_floor",
                   TrueFloor(call, evaluation.reported, scores.criterion.kind),
                   "The least true retention that the claimed score error and "
                   "the jackknife's lower end allow together");
  report.AddWarnings(evaluation.warnings);
  return report;
}

}  // namespace scorequant::capi

namespace capi = scorequant::capi;

int32_t sq_labels_evaluate(const sq_table* table, const int32_t* labels,
                           int64_t n_labels, int32_t n_bins,
                           const sq_table* truth, double level,
                           const sq_options* options, sq_report** out,
                           sq_error* error) {
  return capi::Create(out, error, {options, table}, [&](capi::Call& call) {
    capi::CheckLevel(call, level);
    return capi::EvaluateTable(call, call.ReadLabels(labels, n_labels, n_bins),
                               nullptr, truth, level);
  });
}

int32_t sq_rule_evaluate(const sq_rule* rule, const sq_table* table,
                         const sq_table* truth, double level,
                         const sq_options* options, sq_report** out,
                         sq_error* error) {
  return capi::Create(out, error, {options, table}, [&](capi::Call& call) {
    capi::CheckLevel(call, level);
    const scorequant::Rule& own = capi::Require(rule, "rule").rule;
    const auto bins = LabelRows(call.context(), own, call.table());
    return capi::EvaluateTable(call, {bins.span(), own.affine.n_bins()}, &own,
                               truth, level);
  });
}
