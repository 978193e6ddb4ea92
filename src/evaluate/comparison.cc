#include "evaluate/comparison.h"

#include <array>

#include "evaluate/fitted_labels.h"
#include "evaluate/rule_on_table.h"

namespace scorequant {

void Comparison::JudgeOrigin(Context& context, const Table& table,
                             std::span<const Rule* const> rules,
                             bool fitted_labels) {
  const auto withhold = [&](std::string_view bins_name) {
    WithholdOnTrainingRows();
    warnings.push_back(TrainingRowsWarning(bins_name));
  };
  for (size_t r = 0; r < rules.size(); ++r) {
    if (!HoldsTrainingRows(context, *rules[r], table)) continue;
    withhold(rules.size() != 2 ? "the rule" : r == 0 ? "rule A" : "rule B");
  }
  // Two rules know their rows.
  const bool unexplained = looks_fitted && rules.size() < 2 &&
                           difference.status != IntervalStatus::kTrainingRows;
  if (fitted_labels || unexplained) withhold("one of the binnings");
}

std::optional<std::string_view> Comparison::Verdict() const {
  if (difference.status != IntervalStatus::kOk) return std::nullopt;
  if (difference.lower > 0) return "a_higher";
  return difference.upper < 0 ? "b_higher" : "undecided";
}

Comparison Pairing::Finish(const Contrasts& contrasts, const ContrastSums& sums,
                           double level, double retention_a,
                           double retention_b) const {
  Comparison comparison{retention_a,
                        retention_b,
                        contrasts.Finish(difference_, sums, level),
                        contrasts.Finish(loss_ratio_, sums, level),
                        false,
                        {}};
  comparison.difference.SetEstimate(retention_a - retention_b);
  return comparison;
}

Comparison CompareLabels(Context& context, const Table& table, const Labels& a,
                         const Labels& b, const Criterion& criterion,
                         double level) {
  ScoreSums sums = SumScores(context, table, a, criterion);
  Contrasts contrasts;
  const auto looks_fitted = [&](const Labels& labels) {
    const FittedLabelsTest test(sums);
    return test.Recognises(test.Sum(context, table, labels));
  };
  const Assessment of_a = Assess(sums);
  const bool fitted_a = looks_fitted(a);
  const int figure_a = contrasts.AddStatistic(sums.Retention(), 0);
  sums.bins = SumBins(context, table, b);
  const Assessment of_b = Assess(sums);
  const int figure_b = contrasts.AddStatistic(sums.Retention(), 1);
  const Pairing pairing(contrasts, figure_a, figure_b);

  const std::array<LabelledRows, 2> views = {{{&table, a}, {&table, b}}};
  Comparison comparison =
      pairing.Finish(contrasts, contrasts.Sum(context, views), level,
                     of_a.retention, of_b.retention);
  comparison.looks_fitted = fitted_a || looks_fitted(b);
  comparison.warnings = WarningsOnScores(sums.closure, sums.description);
  for (const auto& [name, side] :
       {std::pair("A: ", &of_a), std::pair("B: ", &of_b)}) {
    for (const Warning& warning : side->warnings) {
      comparison.warnings.push_back({warning.code, name + warning.text});
    }
  }
  return comparison;
}

}  // namespace scorequant
