// Two retentions of the same rows. Their errors are correlated, so the
// difference is known much better than either.

#ifndef SCOREQUANT_EVALUATE_COMPARISON_H_
#define SCOREQUANT_EVALUATE_COMPARISON_H_

#include <span>

#include "evaluate/score_sums.h"
#include "rule/rule.h"
#include "uncertainty/contrasts.h"

namespace scorequant {

struct Comparison {
  void WithholdOnTrainingRows() {
    difference.WithholdOnTrainingRows();
    loss_ratio.WithholdOnTrainingRows();
  }

  // The same with a warning, if the table chose the labels or one of the rules
  // that gave them. Collective.
  void JudgeOrigin(Context& context, const Table& table,
                   std::span<const Rule* const> rules, bool fitted_labels);

  std::optional<std::string_view> Verdict() const;

  double retention_a = kNoValue;
  double retention_b = kNoValue;
  Interval difference;        // a - b
  Interval loss_ratio;        // (1 - b) / (1 - a)
  bool looks_fitted = false;  // Either, by FittedLabelsTest.
  Warnings warnings;
};

// A comparison's place among the contrasts of a second pass.
class Pairing {
 public:
  // `a` and `b` are figures of `contrasts`.
  Pairing(Contrasts& contrasts, int a, int b)
      : difference_(contrasts.Add(Contrasts::Kind::kDifference, a, b)),
        loss_ratio_(contrasts.Add(Contrasts::Kind::kLossRatio, a, b)) {}

  Comparison Finish(const Contrasts& contrasts, const ContrastSums& sums,
                    double level, double retention_a, double retention_b) const;

 private:
  int difference_;
  int loss_ratio_;
};

// Collective.
Comparison CompareLabels(Context& context, const Table& table, const Labels& a,
                         const Labels& b, const Criterion& criterion,
                         double level);

}  // namespace scorequant

#endif  // SCOREQUANT_EVALUATE_COMPARISON_H_
