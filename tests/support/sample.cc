#include "support/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace scorequant::test {
namespace {

std::vector<std::string> SplitLine(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, ',');) {
    cells.push_back(cell);
  }
  return cells;
}

Csv ReadCsv(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error("no " + path);
  Csv csv{SplitLine(line), {}};
  while (std::getline(file, line)) {
    auto& row = csv.rows.emplace_back();
    for (const std::string& cell : SplitLine(line)) {
      row.push_back(std::strtod(cell.c_str(), nullptr));
    }
  }
  return csv;
}

}  // namespace

Sample GaussianSample(int64_t rows, int columns, uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform(0.5, 1.5);
  Sample sample{columns, std::vector<double>(rows * columns),
                std::vector<double>(rows)};
  for (double& score : sample.scores) score = normal(engine);
  for (double& weight : sample.weights) weight = uniform(engine);
  return sample;
}

Sample SixRows() {
  return {2, {1, 0, 1.2, 0.2, -1, 1, -1.2, 0.8, 0, -1, 0, -1}};
}

Sample Mapped(const Sample& sample, const Grid& map) {
  const int columns = static_cast<int>(map[0].size());
  Sample mapped{columns, std::vector<double>(sample.rows() * columns),
                sample.weights};
  for (int64_t i = 0; i < sample.rows(); ++i) {
    for (int j = 0; j < sample.columns; ++j) {
      for (int k = 0; k < columns; ++k) {
        mapped.at(i, k) += sample.at(i, j) * map[j][k];
      }
    }
  }
  return mapped;
}

std::vector<double> MixtureEvents() {
  return ReadTestData("mixture_events.csv").Column("x");
}

Sample MixtureScores() {
  constexpr std::array kFractions = {0.5, 0.3, 0.2};
  constexpr std::array kMeans = {-1.6, 0.0, 1.9};
  constexpr std::array kDeviations = {0.8, 0.6, 0.9};
  Sample sample{2, {}};
  for (const double x : MixtureEvents()) {
    std::array<double, 3> density{};
    double mixture = 0;
    for (int k = 0; k < 3; ++k) {
      const double z = (x - kMeans[k]) / kDeviations[k];
      density[k] = std::exp(-z * z / 2) / kDeviations[k];
      mixture += kFractions[k] * density[k];
    }
    sample.scores.push_back((density[0] - density[2]) / mixture);
    sample.scores.push_back((density[1] - density[2]) / mixture);
  }
  return sample;
}

std::vector<double> Csv::Column(const std::string& name) const {
  const size_t j = std::ranges::find(names, name) - names.begin();
  std::vector<double> column;
  for (const auto& row : rows) column.push_back(row.at(j));
  return column;
}

Sample Csv::Take(const std::vector<std::string>& columns,
                 const std::string& weight) const {
  Sample sample{static_cast<int>(columns.size()),
                std::vector<double>(rows.size() * columns.size())};
  for (int j = 0; j < sample.columns; ++j) {
    const std::vector<double> column = Column(columns[j]);
    for (int64_t i = 0; i < sample.rows(); ++i) sample.at(i, j) = column[i];
  }
  if (!weight.empty()) sample.weights = Column(weight);
  return sample;
}

Csv ReadTestData(const std::string& name) {
  return ReadCsv(SCOREQUANT_TEST_DATA "/" + name);
}

std::optional<Csv> ReadRealData(const std::string& name) {
  const char* folder = std::getenv("SCOREQUANT_DATA");
  if (folder == nullptr) return std::nullopt;
  return ReadCsv(std::string(folder) + "/" + name);
}

}  // namespace scorequant::test
