#include "support/awkward.h"

#include <cmath>
#include <random>

namespace scorequant::test {

Sample AwkwardSample(int kind, int64_t rows, int columns, uint64_t seed) {
  Sample sample = GaussianSample(rows, columns, seed);
  std::mt19937_64 engine(~seed);
  std::normal_distribution<double> normal;
  for (int64_t i = 0; i < rows; ++i) {
    const double draw = normal(engine);
    if (kind == 3) sample.weights[i] = std::exp(4 * draw);
    if (kind == 4 && i % 3 == 1) sample.weights[i] = 0;
    for (int j = 0; j < columns; ++j) {
      double& score = sample.at(i, j);
      if (kind == 1) score /= std::sqrt(std::abs(draw));
      if (kind == 2) score = std::round(3 * score) + 0.25;
      if (kind == 5) score += 5 * (j + 1);
      if (kind == 6) score = std::round(score) + 1e-2 * score;
    }
  }
  return sample;
}

}  // namespace scorequant::test
