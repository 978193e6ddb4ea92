#include "evaluate/evaluation.h"

#include <array>
#include <bit>
#include <utility>

#include "numerics/random.h"
#include "rule/predict.h"

namespace scorequant {

void SampleSums::Merge(const SampleSums& other) {
  templates.Merge(other.templates);
  scores.Merge(other.scores);
  if (truth && other.truth) truth->Merge(*other.truth);
}

SampleSums SumSample(Context& context, const Batch& batch,
                     const Criterion& criterion) {
  const Description& description = batch.table.description();
  SampleSums sums{SumScores(context, batch.table, batch.labels, criterion),
                  std::nullopt, batch.truth.columns,
                  SumTemplates(context, batch.table, batch.labels)};
  if (batch.truth.table != nullptr) {
    ScoreSums& truth = sums.truth.emplace(SumScores(
        context, *batch.truth.table, batch.labels,
        RestrictCriterion(criterion, batch.truth.columns, description)));
    truth.description = DescribeTruth(truth.description, description);
  }
  return sums;
}

Evaluator::Evaluator(const SampleSums& sums,
                     const std::optional<ClassModel>& classes)
    : reported_(AddSide(sums.scores, 0)) {
  const Assessment& reported = reported_.result.assessment;
  if (!reported.information) warnings_.push_back(reported.warnings.front());
  if (sums.truth) {
    AddGap(sums, *sums.truth,
           delivered_.emplace(AddSide(*sums.truth, 1)).figure);
  }
  if (!classes) return;
  if (classes->scores.rows() == sums.templates.n_classes()) {
    classes_.emplace(contrasts_, *classes, sums.templates, sums.scores,
                     reported);
  } else {
    warnings_.push_back(
        {"class_count",
         Text("the number of classes is ", sums.templates.n_classes(),
              " in the rows but ", classes->scores.rows(),
              " in the model, so there is no information from class labels")});
  }
}

Evaluator::Side Evaluator::AddSide(const ScoreSums& sums, int view) {
  Side side;
  side.result.assessment = Assess(sums);
  for (Warning& warning : WarningsOnScores(sums.closure, sums.description)) {
    side.result.assessment.warnings.push_back(std::move(warning));
  }
  Figure figure = sums.Retention();
  side.result.observations = figure.observations();
  side.figure = contrasts_.AddFigure(std::move(figure), view);
  side.contrast = contrasts_.Add(Contrasts::Kind::kRetention, side.figure);
  return side;
}

void Evaluator::AddGap(const SampleSums& sums, const ScoreSums& truth,
                       int delivered) {
  const int columns = sums.scores.bins.columns();
  int comparable = reported_.figure;
  comparable_retention_ = reported_.result.assessment.retention;
  if (truth.bins.columns() < columns) {
    const ScoreSums part{sums.scores.description,
                         truth.criterion,
                         sums.scores.census,
                         SelectColumns(sums.scores.bins, sums.truth_columns),
                         {}};
    comparable_retention_ = Assess(part).retention;
    comparable =
        contrasts_.AddFigure(part.Retention({sums.truth_columns, {}}), 0);
    gap_warnings_.push_back(
        {"partial_truth",
         Text("there are true scores for ", truth.bins.columns(), " of the ",
              columns,
              " parameters: the delivered retention and the gap are for those "
              "alone, with the others held fixed")});
    warnings_.push_back(gap_warnings_.back());
  }
  gap_.emplace(contrasts_, comparable, delivered);
}

std::vector<double> Evaluator::Sum(Context& context, const Batch& batch) const {
  const std::array<LabelledRows, 2> views = {
      {{&batch.table, batch.labels}, {batch.truth.table, batch.labels}}};
  return contrasts_.Sum(context, views);
}

RetentionInterval Evaluator::FinishSide(const Side& side,
                                        std::span<const double> sums,
                                        double level) const {
  RetentionInterval result = side.result;
  result.interval = contrasts_.Finish(side.contrast, sums, level);
  result.interval.SetEstimate(result.assessment.retention);
  return result;
}

Evaluation Evaluator::Finish(std::span<const double> sums, double level) const {
  Evaluation evaluation;
  evaluation.reported = FinishSide(reported_, sums, level);
  if (delivered_ && gap_) {
    evaluation.delivered = FinishSide(*delivered_, sums, level);
    evaluation.gap =
        gap_->Finish(contrasts_, sums, level, comparable_retention_,
                     delivered_->result.assessment.retention);
    evaluation.gap->warnings = gap_warnings_;
  }
  if (classes_) evaluation.classes = classes_->Finish(contrasts_, sums, level);
  evaluation.warnings = warnings_;
  return evaluation;
}

RetentionInterval EstimateRetention(Context& context, const Table& table,
                                    const Labels& labels,
                                    const Criterion& criterion, double level) {
  const Evaluator evaluator(
      {SumScores(context, table, labels, criterion), std::nullopt, {}, {}});
  return evaluator.Finish(evaluator.Sum(context, {table, labels, {}}), level)
      .reported;
}

void WarnOfOrigin(const Rule* rule, const SampleSums& sums,
                  Evaluation& evaluation) {
  Warnings& on_interval = evaluation.reported.assessment.warnings;
  const bool own_rows =
      rule != nullptr && (FittedOn(*rule, sums.scores.census) ||
                          (sums.truth && FittedOn(*rule, sums.truth->census)));
  if (!own_rows && Estimated(sums.scores.description)) {
    on_interval.push_back(HeldOutWarning());
  }
  if (rule == nullptr) return;
  for (const Warning& warning :
       WarningsOnRule(*rule, "the rule", own_rows, sums.scores.criterion)) {
    evaluation.warnings.push_back(warning);
    on_interval.push_back(warning);
    if (evaluation.delivered) {
      evaluation.delivered->assessment.warnings.push_back(warning);
    }
  }
}

void CheckColumns(const Table& table, int columns, const Description& expected,
                  std::string_view where) {
  if (table.columns() != columns) {
    Fail(Status::kInvalidArgument, "the rows have ",
         Counted(table.columns(), "column"), " here but ", columns, " in ",
         where);
  }
  const std::vector<std::string>& names = table.description().column_names;
  const std::vector<std::string>& wanted = expected.column_names;
  for (int j = 0; j < std::min(std::ssize(names), std::ssize(wanted)); ++j) {
    if (names[j] == wanted[j]) continue;
    Fail(Status::kInvalidArgument, "column ", Index{j}, " is '", names[j],
         "' here but '", wanted[j], "' in ", where);
  }
}

Buffer<int32_t> LabelRows(Context& context, const Rule& rule,
                          const Table& table) {
  CheckColumns(table, rule.affine.columns(), rule.description, "the rule");
  uint64_t fingerprint = 0;
  const AffineRule& affine = rule.affine;
  for (const std::span<const double> values :
       {std::span(affine.anchor), affine.slopes.values(),
        std::span(affine.offsets)}) {
    for (const double value : values) {
      fingerprint = Hash(fingerprint, std::bit_cast<uint64_t>(value));
    }
  }
  context.ranks().RequireSame(fingerprint, "the rule");
  Buffer<int32_t> labels(table.rows());
  Predict(context, rule.affine, table.scores(), labels.data(), 0,
          table.description());
  return labels;
}

}  // namespace scorequant
