// Rows for tests, and short ways to pass them through the public API.

#ifndef SCOREQUANT_TESTS_SUPPORT_SAMPLE_H_
#define SCOREQUANT_TESTS_SUPPORT_SAMPLE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api.h"

namespace scorequant::test {

using Bins = std::vector<int32_t>;
using Grid = std::vector<std::vector<double>>;

struct Sample {
  int64_t rows() const { return std::ssize(scores) / columns; }
  double& at(int64_t i, int j) { return scores[i * columns + j]; }
  double at(int64_t i, int j) const { return scores[i * columns + j]; }
  double weight(int64_t i) const { return weights.empty() ? 1 : weights[i]; }

  int columns = 1;
  std::vector<double> scores;        // By row.
  std::vector<double> weights = {};  // Empty if all are 1.
};

// Standard normal scores, with weights uniform on [0.5, 1.5].
Sample GaussianSample(int64_t rows, int columns, uint64_t seed);

// Six rows in two dimensions whose best three bins keep 0.983870.
Sample SixRows();

// Each row times a matrix of sample.columns rows.
Sample Mapped(const Sample& sample, const Grid& map);

// The 4,000 events of the three-Gaussian mixture, and their exact scores.
std::vector<double> MixtureEvents();
Sample MixtureScores();

// The numbers of a plain CSV file with a header.
struct Csv {
  Sample Take(const std::vector<std::string>& columns,
              const std::string& weight = "") const;
  std::vector<double> Column(const std::string& name) const;

  std::vector<std::string> names;
  Grid rows;
};
Csv ReadTestData(const std::string& name);
// From the folder that SCOREQUANT_DATA names. Tests skip without it.
std::optional<Csv> ReadRealData(const std::string& name);

inline api::Table MakeTable(const Sample& sample,
                            const sq_options* options = nullptr) {
  return api::Make<api::Table>(
      sq_table_create, sample.scores.data(), sample.rows(), sample.columns,
      sample.columns, 1,
      sample.weights.empty() ? nullptr : sample.weights.data(), options);
}

inline api::Report InformationOf(const Sample& sample, const Bins& labels,
                                 int n_bins,
                                 const sq_options* options = nullptr) {
  return api::Make<api::Report>(sq_information_report,
                                MakeTable(sample, options), labels.data(),
                                std::ssize(labels), n_bins, options);
}

// The failure that `action` throws; status SQ_OK if it throws none.
struct Refusal {
  int32_t status = SQ_OK;
  std::string message;
};
template <typename Action>
Refusal RefusalOf(const Action& action) {
  try {
    action();
  } catch (const api::Failure& failure) {
    return {failure.status(), failure.what()};
  }
  return {};
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_SAMPLE_H_
