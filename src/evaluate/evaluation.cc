#include "evaluate/evaluation.h"

#include <array>
#include <utility>

namespace scorequant {

void SampleSums::Merge(const SampleSums& other) {
  templates.Merge(other.templates);
  scores.Merge(other.scores);
  sighting.Merge(other.sighting);
  if (truth && other.truth) truth->Merge(*other.truth);
}

SampleSums SumSample(Context& context, const Batch& batch,
                     const Criterion& criterion) {
  const Description& description = batch.table.description();
  SampleSums sums{SumScores(context, batch.table, batch.labels, criterion),
                  std::nullopt, batch.truth.columns,
                  SumTemplates(context, batch.table, batch.labels)};
  if (batch.rule != nullptr)
    sums.sighting = LookForTrainingRows(context, *batch.rule, batch.table);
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
    : reported_(AddSide(sums.scores, 0)), fitted_test_(sums.scores) {
  const Assessment& reported = reported_.result.assessment;
  if (!reported.information) warnings_.push_back(reported.warnings.front());
  if (sums.truth) {
    AddGap(sums, *sums.truth,
           delivered_.emplace(AddSide(*sums.truth, 1)).figure);
  }
  if (!classes) return;
  if (classes->scores.rows() != sums.templates.n_classes()) {
    warnings_.push_back(
        ClassCountWarning(sums.templates.n_classes(), classes->scores.rows()));
    return;
  }
  // Rows that do not follow the model say nothing true of it.
  const size_t warned = warnings_.size();
  if (reported.information)
    CheckClassShares(*classes, sums.templates, warnings_);
  if (warnings_.size() == warned)
    classes_.emplace(contrasts_, *classes, sums.templates, sums.scores,
                     reported);
}

Evaluator::Side Evaluator::AddSide(const ScoreSums& sums, int view) {
  Side side;
  side.result.assessment = Assess(sums);
  for (Warning& warning : WarningsOnScores(sums.closure, sums.description)) {
    side.result.assessment.warnings.push_back(std::move(warning));
  }
  Statistic figure = sums.Retention();
  side.result.observations = figure.observations();
  side.figure = contrasts_.AddStatistic(std::move(figure), view);
  side.contrast = contrasts_.Add(Contrasts::Kind::kRetention, side.figure);
  const SignalRetention& signal = side.result.assessment.signal;
  if (signal.columns.empty()) return side;
  side.signal_contrast = side.contrast;
  if (!sums.criterion.traits().profiles) {
    ScoreSums profiled = sums;
    profiled.criterion = signal.AsCriterion(sums.criterion);
    side.signal_contrast =
        contrasts_.Add(Contrasts::Kind::kRetention,
                       contrasts_.AddStatistic(profiled.Retention(), view));
  }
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
                         sums.scores.row_counts,
                         SelectColumns(sums.scores.bins, sums.truth_columns),
                         {}};
    comparable_retention_ = Assess(part).retention;
    comparable =
        contrasts_.AddStatistic(part.Retention({sums.truth_columns, {}}), 0);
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

EffectSums Evaluator::Sum(Context& context, const Batch& batch) const {
  const std::array<LabelledRows, 2> views = {
      {{&batch.table, batch.labels}, {batch.truth.table, batch.labels}}};
  EffectSums effects;
  effects.contrasts = contrasts_.Sum(context, views);
  // A rule knows its rows.
  if (batch.rule == nullptr)
    effects.margins = fitted_test_.Sum(context, batch.table, batch.labels);
  return effects;
}

RetentionInterval Evaluator::FinishSide(const Side& side,
                                        const ContrastSums& sums,
                                        double level) const {
  RetentionInterval result = side.result;
  result.interval = contrasts_.Finish(side.contrast, sums, level);
  result.interval.SetEstimate(result.assessment.retention);
  if (side.signal_contrast) {
    result.signal.emplace(contrasts_.Finish(*side.signal_contrast, sums, level))
        .SetEstimate(result.assessment.signal.retention);
  }
  return result;
}

Evaluation Evaluator::Finish(const EffectSums& effects, double level) const {
  const ContrastSums& sums = effects.contrasts;
  Evaluation evaluation;
  evaluation.reported = FinishSide(reported_, sums, level);
  evaluation.reported.looks_fitted = fitted_test_.Recognises(effects.margins);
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

RetentionInterval EstimateRetention(Context& context, const Batch& batch,
                                    const Criterion& criterion, double level) {
  const Evaluator evaluator(
      {SumScores(context, batch.table, batch.labels, criterion),
       std::nullopt,
       {},
       {}});
  return evaluator.Finish(evaluator.Sum(context, batch), level).reported;
}

Warning ClassCountWarning(int64_t in_rows, int64_t in_model) {
  return {
      "class_count",
      Text("the number of classes is ", in_rows, " in the rows but ", in_model,
           " in the model, so there is no information from class labels")};
}

void JudgeOrigin(const SampleSums& sums, const Rule* rule, bool fitted_labels,
                 Evaluation& evaluation) {
  const bool fitted_rule =
      rule != nullptr &&
      (HoldsTrainingRows(*rule, sums.scores.row_counts, sums.sighting) ||
       (sums.truth && HoldsTrainingRows(*rule, sums.truth->row_counts, {})));
  if (!fitted_labels && !fitted_rule && !evaluation.reported.looks_fitted) {
    if (Estimated(sums.scores.description) && !evaluation.delivered &&
        !evaluation.classes) {
      evaluation.reported.assessment.warnings.push_back(HeldOutWarning());
    }
    return;
  }
  if (!evaluation.reported.refitted_rows || evaluation.delivered ||
      evaluation.classes) {
    evaluation.warnings.push_back(TrainingRowsWarning("the rule"));
  }
  evaluation.reported.WithholdOnTrainingRows();
  if (evaluation.delivered) evaluation.delivered->WithholdOnTrainingRows();
  if (evaluation.gap) evaluation.gap->WithholdOnTrainingRows();
  if (evaluation.classes) {
    evaluation.classes->size.WithholdOnTrainingRows();
    if (evaluation.classes->ratio)
      evaluation.classes->ratio->WithholdOnTrainingRows();
  }
}

}  // namespace scorequant
