// A fit through the public API, with its parts taken out.

#ifndef SCOREQUANT_TESTS_SUPPORT_FITTED_H_
#define SCOREQUANT_TESTS_SUPPORT_FITTED_H_

#include <string>

#include "support/sample.h"

namespace scorequant::test {

struct Fitted {
  Fitted(const Sample& sample, int n_bins, const sq_options* options = nullptr)
      : partition(api::Make<api::Partition>(
            sq_partition_create, MakeTable(sample, options), n_bins, options)),
        report(api::Make<api::Report>(sq_partition_report, partition)),
        labels(sample.rows()) {
    api::Check(sq_partition_labels, partition, labels.data(), sample.rows());
  }

  double retention() const { return report.Double("retention"); }
  bool stable() const { return report.Int("exchange_stable") == 1; }
  api::Rule rule() const {
    return api::Make<api::Rule>(sq_partition_rule, partition);
  }
  std::string RuleText() const {
    const api::Rule own = rule();
    const char* text = nullptr;
    api::Check(sq_rule_to_json, own, &text);
    return text;
  }

  // The bins of the rule after it has been written out and read back.
  Bins Predicted(const Sample& sample) const {
    const std::string text = RuleText();
    Bins bins(sample.rows());
    api::Check(
        sq_rule_predict,
        api::Make<api::Rule>(sq_rule_from_json, text.data(), std::ssize(text)),
        sample.scores.data(), sample.rows(), sample.columns, sample.columns, 1,
        nullptr, bins.data());
    return bins;
  }

  api::Partition partition;
  api::Report report;
  Bins labels;
};

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_FITTED_H_
