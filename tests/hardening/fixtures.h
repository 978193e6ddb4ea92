// Valid arguments for every export, on a tiny table.

#ifndef SCOREQUANT_TESTS_HARDENING_FIXTURES_H_
#define SCOREQUANT_TESTS_HARDENING_FIXTURES_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "design/analyses.h"
#include "support/sample.h"

namespace scorequant::test {

// What calls only read, so that threads may share it.
struct Inputs {
  static constexpr int kRows = 24;
  static constexpr int kBins = 3;

  Inputs();
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs();

  std::vector<double> posteriors;  // Of three classes.
  std::vector<float> floats;
  Sample sample;  // The two scores that the posteriors give.
  Bins labels;
  Bins other_labels;
  std::array<double, 3> thirds = {1.0 / 3, 1.0 / 3, 1.0 / 3};
  std::array<double, 2> halves = {0.5, 0.5};
  std::array<double, 2> ones = {1, 1};
  std::array<int64_t, 1> indices = {1};
  std::array<int32_t, 2> bin_counts = {3, 4};
  std::array<const char*, 2> names = {"a name too long to fit in place", "b"};

  api::Options options;
  api::Options profiled;
  std::vector<api::Options> fits;  // Each takes its own path through a fit.
  api::Transform transform;
  api::Table table;
  api::Table side;  // Of a split of that table.
  api::Table other_side;
  api::Table scalar_table;
  api::Table small_table;  // For branch and bound.
  api::Partition partition;
  api::Rule rule;
  api::Report report;
  api::Accumulator first_pass;
  api::Accumulator second_pass;
  std::string rule_text;
  std::string rule_path;

  std::array<const char*, 2> feature_names = {"x", "w"};
  std::array<double, 3> edges = {-9, 0, 9};
  api::Options design_options;
  api::Options rebin_options;
  Analysis analysis;
  Sums sums;
  Sums text_sums;
  Design design;
  std::vector<char> sums_bytes;
  // On two features, with all rows kept and with a second pass.
  Sums plane_sums;
  Design unfinished;
  Sums later_sums;
  std::vector<char> later_bytes;
  api::Rule design_rule;
  std::array<const sq_rule*, 1> design_rules = {};

  struct FeatureRule {
    std::string text;
    api::Rule rule;
    int64_t n_columns = 0;
  };
  std::vector<FeatureRule> feature_rules;  // One of each kind.
};

// What calls write to.
struct Outputs {
  explicit Outputs(const Inputs& inputs);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  bool HasHandle() const;

  // Everything that was written, as text.
  std::string Contents() const;

  sq_options* options = nullptr;
  sq_table* table = nullptr;
  sq_table* second_table = nullptr;
  sq_transform* transform = nullptr;
  sq_partition* partition = nullptr;
  sq_rule* rule = nullptr;
  sq_accumulator* accumulator = nullptr;
  sq_report* report = nullptr;
  sq_analysis* analysis = nullptr;
  sq_sums* sums = nullptr;
  sq_design* design = nullptr;

  api::Options changed_options;
  api::Accumulator changed_accumulator;
  Analysis changed_analysis;
  Sums changed_sums;
  Sums changed_plane_sums;
  Sums adopting_sums;
  std::vector<char> bytes;
  std::string path;

  const sq_report* child = nullptr;
  std::array<const char*, 2> texts = {};
  std::array<double, 3 * Inputs::kRows> doubles = {};
  std::array<double, Inputs::kRows> weights = {};
  std::array<int64_t, Inputs::kBins> ints = {};
  std::array<int64_t, Inputs::kRows> rows = {};
  std::array<int32_t, Inputs::kRows> labels = {};
};

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_HARDENING_FIXTURES_H_
