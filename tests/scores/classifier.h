// Classifiers of the three-Gaussian mixture, and short ways to use transforms.

#ifndef SCOREQUANT_TESTS_SCORES_CLASSIFIER_H_
#define SCOREQUANT_TESTS_SCORES_CLASSIFIER_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/sample.h"

namespace scorequant::test {

inline std::vector<double> MixtureFractions() { return {0.5, 0.3, 0.2}; }

// Bayes' rule for a training sample in the proportions `priors`.
inline void ExactPosteriors(double x, const std::vector<double>& priors,
                            double* posteriors) {
  const Grid shapes = {{-1.6, 0.8}, {0.0, 0.6}, {1.9, 0.9}};
  double total = 0;
  for (int k = 0; k < 3; ++k) {
    const double pull = (x - shapes[k][0]) / shapes[k][1];
    posteriors[k] = priors[k] * std::exp(-0.5 * pull * pull) / shapes[k][1];
    total += posteriors[k];
  }
  for (int k = 0; k < 3; ++k) posteriors[k] /= total;
}

inline Sample ExactPosteriors() {
  const std::vector<double> events = MixtureEvents();
  Sample posteriors{3, std::vector<double>(3 * events.size())};
  for (int64_t i = 0; i < posteriors.rows(); ++i) {
    ExactPosteriors(events[i], MixtureFractions(), &posteriors.at(i, 0));
  }
  return posteriors;
}

// A histogram classifier: class counts, plus one each, in 40 slots on [-5, 5].
inline Sample LadderPosteriors(int training_events) {
  Grid slots;
  for (const auto& row : ReadTestData("mixture_ladder_counts.csv").rows) {
    if (row[0] == training_events) {
      slots.push_back({row[2] + 1, row[3] + 1, row[4] + 1});
    }
  }
  Sample posteriors{3, {}};
  for (const double x : MixtureEvents()) {
    const auto& counts = slots.at(
        static_cast<size_t>(std::clamp(std::floor((x + 5) * 4), 0.0, 39.0)));
    for (const double count : counts) {
      posteriors.scores.push_back(count / (counts[0] + counts[1] + counts[2]));
    }
  }
  return posteriors;
}

inline api::Options MixtureOptions(
    const std::vector<double>& priors = MixtureFractions()) {
  return api::Options()
      .SetDoubles("priors", priors)
      .SetDoubles("fractions", MixtureFractions());
}

inline api::Transform MakeTransform(int64_t n_inputs,
                                    const sq_options* options) {
  return api::Make<api::Transform>(sq_transform_create, n_inputs, options);
}

inline api::Table TransformedTable(const Sample& inputs,
                                   const sq_options* options) {
  return api::Make<api::Table>(
      sq_table_from_transform, MakeTransform(inputs.columns, options),
      inputs.scores.data(), inputs.rows(), inputs.columns, inputs.columns, 1,
      inputs.weights.empty() ? nullptr : inputs.weights.data(), options);
}

inline api::Report TableReport(const sq_table* table) {
  return api::Make<api::Report>(sq_table_report, table, nullptr);
}

inline Sample RowsOf(const sq_table* table) {
  const api::Report report = TableReport(table);
  const int64_t n = report.Int("n_rows");
  const int d = static_cast<int>(report.Int("n_columns"));
  Sample rows{d, std::vector<double>(n * d), std::vector<double>(n)};
  api::Check(sq_table_rows, table, rows.scores.data(), n, d, d, 1,
             rows.weights.data());
  return rows;
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SCORES_CLASSIFIER_H_
