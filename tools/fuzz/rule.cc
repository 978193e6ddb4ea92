// Any text is refused as a rule, or gives one that saves, predicts, exports and
// is judged.

#include <cstdint>
#include <string_view>
#include <vector>

#include "designs.h"

namespace scorequant::fuzz {
namespace {

std::string_view TextOf(const api::Rule& rule) {
  const char* text = nullptr;
  api::Check(sq_rule_to_json, rule, &text);
  return text;
}

// -1 if the rule's sums overflow.
int32_t BinOf(const api::Rule& rule, const std::vector<double>& row) {
  int32_t bin = 0;
  const int32_t status =
      sq_rule_predict(rule, row.data(), 1, std::ssize(row), std::ssize(row), 1,
                      nullptr, &bin, nullptr);
  Require(status == SQ_OK || status == SQ_INVALID_DATA, "a rule predicts");
  return status == SQ_OK ? bin : -1;
}

// This takes far longer than the rest, so few inputs do it.
void JudgeRule(const api::Rule& rule, test::Texts columns) {
  test::Design design;
  const bool judged = Accepted([&] {
    const test::Analysis analysis = test::PlainAnalysis().Set("on", columns);
    columns.emplace_back("w");
    const test::Sources sources = {{"signal", SomeRows(columns, 0)},
                                   {"top", SomeRows(columns, 100)}};
    const sq_rule* const given = rule;
    design =
        test::Finished(api::Make<test::Design>(sq_design_from_rule,
                                               test::SumsOf(analysis, sources),
                                               &given, 1, QuickDesign()),
                       sources);
  });
  if (judged) UseDesign(design);
}

// A call that fails throws, which ends the run.
void UseRule(const api::Rule& rule) {
  const std::string_view text = TextOf(rule);
  const auto copy =
      api::Make<api::Rule>(sq_rule_from_json, text.data(), std::ssize(text));
  Require(TextOf(copy) == text, "saving loses nothing");

  const auto report = api::Make<api::Report>(sq_rule_report, rule);
  for (const double score : {0.0, -1.5, 1e300}) {
    const std::vector<double> row(report.Int("n_columns"), score);
    const int32_t bin = BinOf(rule, row);
    Require(bin >= -1 && bin < report.Int("n_bins"), "a label is a bin");
    Require(bin == BinOf(copy, row), "a saved rule predicts the same");
  }

  const std::string source =
      api::Make<api::Report>(sq_rule_export, rule, "fuzzed").String("source");
  Require(source.compare(source.find("*/"), 11, "*/\n#ifndef ") == 0,
          "a rule's text stays in the header's comment");
  if (text.size() % 8 == 0) JudgeRule(rule, report.Strings("column_names"));
}

}  // namespace
}  // namespace scorequant::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  sq_rule* rule = nullptr;
  const int32_t status =
      sq_rule_from_json(reinterpret_cast<const char*>(data),
                        static_cast<int64_t>(size), &rule, nullptr);
  if (status == SQ_OK) {
    scorequant::fuzz::UseRule(scorequant::api::Rule(rule));
  } else {
    scorequant::fuzz::Require(
        status == SQ_BAD_FORMAT || status == SQ_LIMIT_EXCEEDED,
        "a bad rule is refused as one");
  }
  return 0;
}
