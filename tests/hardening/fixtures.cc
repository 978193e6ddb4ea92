#include "hardening/fixtures.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace scorequant::test {
namespace {

std::string UnusedPath() {
  static std::atomic<int> made = 0;
  return testing::TempDir() + "scorequant-" + std::to_string(getpid()) + "-" +
         std::to_string(made++) + ".json";
}

api::Options QuickFit() {
  return api::Options().Set("restarts", 2).Set("swaps", 1);
}

api::Options TableOptions(const Bins& classes) {
  return QuickFit()
      .Set("transform_input", "posteriors")
      .SetDoubles("priors", {1, 1, 1})
      .SetDoubles("fractions", {1, 1, 1})
      .SetInts("classes", {classes.begin(), classes.end()})
      .SetStrings("class_names", {"x", "y", "z"})
      .SetStrings("column_names", {"a", "b"})
      .Set("score_error", 0.01);
}

std::vector<api::Options> FitOptions(const Bins& start) {
  const api::Options watched = QuickFit().Set("log_level", "debug");
  api::Check(
      sq_options_set_log, watched, [](int32_t, const char*, void*) {}, nullptr);
  api::Check(
      sq_options_set_progress, watched,
      [](const char*, double, void*) { return 0; }, nullptr);
  const auto profiled = [] {
    return QuickFit().Set("criterion", "profiled").Set("interest", 0);
  };
  return {watched,
          QuickFit().Set("threads", 2),
          QuickFit().Set("criterion", "trace"),
          QuickFit().Set("min_bin_rows", 8),
          QuickFit().SetDoubles("outside_information", {1, 0, 0, 1}),
          QuickFit().SetInts("initial_labels", {start.begin(), start.end()}),
          profiled(),
          profiled().Set("free_labels", 1)};
}

api::Accumulator Accumulated(const api::Table& table, const Bins& labels) {
  auto accumulator = api::Make<api::Accumulator>(
      sq_accumulator_create, Inputs::kBins, nullptr, nullptr);
  api::Check(sq_accumulator_add, accumulator, table, labels.data(),
             Inputs::kRows, nullptr);
  return accumulator;
}

// One sample, with a modifier of each type.
Analysis SmallAnalysis() {
  Analysis analysis;
  analysis.Set("interest", "mu").Sample("a").Modifier("mu", "normfactor", "a");
  analysis.Modifier("n", "normsys", "a").Set("modifier.up", 1.1);
  analysis.Modifier("h", "histosys", "a").Set("modifier.up.files", "varied");
  return analysis.Modifier("c", "linear", "a").Set("modifier.score", "x");
}

Sums SmallSums(const Analysis& analysis, const Sample& sample) {
  Rows rows{{"x", "w"}, {}};
  for (int i = 0; i < sample.rows(); ++i) {
    rows.values.insert(rows.values.end(), {i % 4 - 2.0, sample.weight(i)});
  }
  return SumsOf(analysis, {{"a", rows}, {"varied", rows}});
}

Analysis SmallPlane() {
  Analysis analysis;
  return analysis.Set("on", Texts{"x", "w"})
      .Sample("a")
      .Modifier("mu", "normfactor", "a");
}

Sources PlaneRows(int distinct) {
  Rows rows{{"x", "w"}, {}};
  for (int i = 0; i < Inputs::kRows; ++i)
    rows.values.insert(rows.values.end(), {1.0 * (i % distinct), 1});
  return {{"a", rows}};
}

std::string JsonOf(auto function, const auto&... arguments) {
  return api::Make<api::Report>(function, arguments...).Json();
}

}  // namespace

Inputs::Inputs()
    : posteriors(GaussianSample(kRows, 3, 1).scores),
      sample(GaussianSample(kRows, 2, 2)),
      profiled(api::Options().Set("interest", 0)),
      rule_path(UnusedPath()) {
  for (int i = 0; i < kRows; ++i) {
    double* row = &posteriors[3 * i];
    const double total = std::exp(row[0]) + std::exp(row[1]) + std::exp(row[2]);
    for (int k = 0; k < 3; ++k) row[k] = std::exp(row[k]) / total;
    labels.push_back(std::max_element(row, row + 3) - row);
    other_labels.push_back(std::min_element(row, row + 3) - row);
  }
  floats.assign(posteriors.begin(), posteriors.end());
  options = TableOptions(labels);
  fits = FitOptions(labels);
  transform = api::Make<api::Transform>(sq_transform_create, 3, options);
  table = api::Make<api::Table>(sq_table_from_transform, transform,
                                posteriors.data(), kRows, 3, 3, 1,
                                sample.weights.data(), options);
  sq_table* training = nullptr;
  sq_table* held_out = nullptr;
  api::Check(sq_table_split, table, 0.5, nullptr, &training, &held_out);
  side = api::Table(training);
  other_side = api::Table(held_out);
  api::Check(sq_table_rows, table, sample.scores.data(), kRows, 2, 2, 1,
             nullptr);
  scalar_table = MakeTable(GaussianSample(kRows, 1, 3));
  small_table = MakeTable(SixRows());
  partition = api::Make<api::Partition>(
      sq_partition_create, table, kBins,
      api::Options().Set("restarts", 1).Set("swaps", 0));
  rule = api::Make<api::Rule>(sq_partition_rule, partition);
  report = api::Make<api::Report>(sq_rule_evaluate, rule, table, nullptr, 0.9,
                                  nullptr);
  first_pass = Accumulated(table, labels);
  second_pass = Accumulated(table, labels);
  api::Check(sq_accumulator_rewind, second_pass);
  api::Check(sq_accumulator_add, second_pass, table, labels.data(), kRows,
             nullptr);
  // From the file, so that the rule's own text is still to be made.
  api::Check(sq_rule_save, rule, rule_path.c_str());
  std::getline(std::ifstream(rule_path), rule_text, '\0');

  design_options.Set("resamples", 2).Set("min_bin_effective_rows", 2);
  rebin_options.Set("smoothing", 0);
  analysis = SmallAnalysis();
  sums = SmallSums(analysis, sample);
  design = WithEdges(sums, {0}, design_options);
  sums_bytes = BytesOf(sums);
  text_sums = SumsOf(SmallPlane().Set("sample.where.kind", "w"), {});

  plane_sums = SumsOf(SmallPlane(), PlaneRows(2));
  design_rule = api::Make<api::Rule>(
      sq_design_rule,
      api::Make<Design>(sq_design_create, plane_sums, 2, design_options));
  design_rules = {design_rule};
  unfinished = api::Make<Design>(sq_design_create,
                                 SumsOf(SmallPlane(), PlaneRows(kRows),
                                        api::Options().Set("kept_rows", 10)),
                                 2, design_options);
  later_sums = api::Make<Sums>(sq_design_next_pass, unfinished);
  AddAll(later_sums, PlaneRows(kRows));
  later_bytes = BytesOf(later_sums);

  for (const char* kind : {"grid", "tree", "cells", "largest_output"}) {
    FeatureRule& stored = feature_rules.emplace_back();
    std::getline(std::ifstream(std::string(SCOREQUANT_STORED) + kind + ".json"),
                 stored.text, '\0');
    stored.rule = api::Make<api::Rule>(sq_rule_from_json, stored.text.data(),
                                       std::ssize(stored.text));
    stored.n_columns =
        api::Make<api::Report>(sq_rule_report, stored.rule).Int("n_columns");
  }
}

Inputs::~Inputs() { std::remove(rule_path.c_str()); }

Outputs::Outputs(const Inputs& inputs)
    : changed_accumulator(Accumulated(inputs.table, inputs.labels)),
      changed_analysis(SmallAnalysis()),
      changed_sums(SmallSums(inputs.analysis, inputs.sample)),
      changed_plane_sums(
          SumsOf(SmallPlane(), {}, api::Options().Set("kept_rows", 10))),
      adopting_sums(SumsOf(SmallPlane(), {})),
      bytes(inputs.sums_bytes.size()),
      path(UnusedPath()) {}

Outputs::~Outputs() {
  sq_options_destroy(options);
  sq_table_destroy(table);
  sq_table_destroy(second_table);
  sq_transform_destroy(transform);
  sq_partition_destroy(partition);
  sq_rule_destroy(rule);
  sq_accumulator_destroy(accumulator);
  sq_report_destroy(report);
  sq_analysis_destroy(analysis);
  sq_sums_destroy(sums);
  sq_design_destroy(design);
  std::remove(path.c_str());
}

bool Outputs::HasHandle() const {
  return options || table || second_table || transform || partition || rule ||
         accumulator || report || analysis || sums || design;
}

std::string Outputs::Contents() const {
  std::string saved;
  std::getline(std::ifstream(path), saved, '\0');
  std::ostringstream text;
  text << saved << JsonOf(sq_accumulator_information, changed_accumulator);
  if (table) text << JsonOf(sq_table_report, table, nullptr);
  if (second_table) text << JsonOf(sq_table_report, second_table, nullptr);
  if (transform) text << JsonOf(sq_transform_report, transform);
  if (partition) text << JsonOf(sq_partition_report, partition);
  if (rule) text << JsonOf(sq_rule_report, rule);
  if (design) text << JsonOf(sq_design_report, design);
  const Refusal refusal =
      RefusalOf([&] { text << JsonOf(sq_analysis_report, changed_analysis); });
  text << refusal.message;
  for (const std::vector<char>& written :
       {bytes, BytesOf(changed_sums), BytesOf(changed_plane_sums),
        BytesOf(adopting_sums)}) {
    text.write(written.data(), std::ssize(written));
  }
  if (report) {
    const char* json = nullptr;
    api::Check(sq_report_json, report, &json);
    text << json;
  }
  for (const char* written : texts) text << (written ? written : "");
  text << std::hexfloat;
  for (const double value : doubles) text << value << ' ';
  for (const double value : weights) text << value << ' ';
  for (const int64_t value : ints) text << value << ' ';
  for (const int64_t value : rows) text << value << ' ';
  for (const int32_t value : labels) text << value << ' ';
  return text.str();
}

}  // namespace scorequant::test
