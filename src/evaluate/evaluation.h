// What labels keep on rows that they were not fitted to, in two passes whose
// sums can be merged. One table, a stream of batches and the rows of many ranks
// all take this path.

#ifndef SCOREQUANT_EVALUATE_EVALUATION_H_
#define SCOREQUANT_EVALUATE_EVALUATION_H_

#include <optional>
#include <span>
#include <vector>

#include "evaluate/class_evaluation.h"
#include "evaluate/comparison.h"
#include "evaluate/fitted_labels.h"
#include "evaluate/rule_on_table.h"
#include "evaluate/score_sums.h"
#include "evaluate/truth.h"
#include "information/templates.h"

namespace scorequant {

struct Batch {
  const Table& table;
  Labels labels;
  Truth truth;
  const Rule* rule = nullptr;  // That gave the labels, if it is known.
};

// The first pass.
struct SampleSums {
  void Merge(const SampleSums& other);

  ScoreSums scores;
  std::optional<ScoreSums> truth;
  std::vector<int> truth_columns;
  TemplateSums templates;
  Sighting sighting = {};  // Of the rule's training rows.
};

// Collective.
SampleSums SumSample(Context& context, const Batch& batch,
                     const Criterion& criterion);

struct RetentionInterval {
  void WithholdOnTrainingRows() {
    if (refitted_rows) return;
    interval.WithholdOnTrainingRows();
    if (signal) signal->WithholdOnTrainingRows();
    assessment.warnings.push_back(TrainingRowsWarning("the rule"));
  }

  Interval interval;
  std::optional<Interval> signal;  // On the assessment's, if it has one.
  double observations = 0;
  bool looks_fitted = false;  // By FittedLabelsTest, if no rule is known.
  std::optional<int64_t> refitted_rows;  // If it is cross-fitted.
  Assessment assessment;  // Its warnings are all those of the interval.
};

struct Evaluation {
  RetentionInterval reported;
  std::optional<RetentionInterval> delivered;
  std::optional<Comparison>
      gap;  // Reported, on the truth's columns, less that.
  std::optional<ClassEvaluation> classes;
  Warnings warnings;
};

// The sums of the second pass.
struct EffectSums {
  void Merge(const EffectSums& other) {
    contrasts.Merge(other.contrasts);
    margins.Merge(other.margins);
  }

  ContrastSums contrasts;
  Margins margins;
};

class Evaluator {
 public:
  // `classes` is for rows that have classes.
  explicit Evaluator(const SampleSums& sums,
                     const std::optional<ClassModel>& classes = std::nullopt);

  // Sums that can be merged over batches. Collective.
  EffectSums Sum(Context& context, const Batch& batch) const;

  Evaluation Finish(const EffectSums& effects, double level) const;

 private:
  struct Side {
    RetentionInterval result;
    int figure = 0;
    int contrast = 0;
    std::optional<int> signal_contrast;
  };

  Side AddSide(const ScoreSums& sums, int view);
  void AddGap(const SampleSums& sums, const ScoreSums& truth, int delivered);
  RetentionInterval FinishSide(const Side& side, const ContrastSums& sums,
                               double level) const;

  Contrasts contrasts_;
  Side reported_;
  FittedLabelsTest fitted_test_;
  std::optional<Side> delivered_;
  std::optional<Pairing> gap_;
  double comparable_retention_ = kNoValue;  // Reported, on the truth's columns.
  Warnings gap_warnings_;
  std::optional<ClassEvaluator> classes_;
  Warnings warnings_;
};

// Both passes, for the interval alone. Collective.
RetentionInterval EstimateRetention(Context& context, const Batch& batch,
                                    const Criterion& criterion, double level);

Warning ClassCountWarning(int64_t in_rows, int64_t in_model);

// Withholds the intervals, but for one that is cross-fitted, if the rows chose
// the labels, or the rule if there is one. Otherwise it warns of what held-out
// rows with estimated scores leave unchecked.
void JudgeOrigin(const SampleSums& sums, const Rule* rule, bool fitted_labels,
                 Evaluation& evaluation);

}  // namespace scorequant

#endif  // SCOREQUANT_EVALUATE_EVALUATION_H_
