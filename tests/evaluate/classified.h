// Events of a three-Gaussian mixture with their classes, their exact scores and
// a distorted estimate of those.

#ifndef SCOREQUANT_TESTS_EVALUATE_CLASSIFIED_H_
#define SCOREQUANT_TESTS_EVALUATE_CLASSIFIED_H_

#include <array>
#include <cmath>

#include "support/intervals.h"

namespace scorequant::test {

struct Classified {
  Classified(int64_t rows, uint64_t seed) {
    const std::array<double, 3> means = {-1.6, 0, 1.9};
    const Sample noise = GaussianSample(rows, 2, seed);
    for (int64_t i = 0; i < rows; ++i) {
      // The median and the 80th percentile of a normal variable.
      const int own = (noise.at(i, 0) > 0) + (noise.at(i, 0) > 0.8416212336);
      const double x = means[own] + noise.at(i, 1);
      double mixture = 0;
      std::array<double, 3> density{};
      for (int c = 0; c < 3; ++c) {
        density[c] = std::exp(-0.5 * (x - means[c]) * (x - means[c]));
        mixture += fractions[c] * density[c];
      }
      for (int j = 0; j < 2; ++j) {
        exact.scores.push_back((density[j] - density[2]) / mixture);
        estimated.scores.push_back(2 * std::tanh(exact.scores.back()));
      }
      classes.push_back(own);
      labels.push_back((x > -1.5) + (x > 0) + (x > 1.5));
    }
    exact.weights = estimated.weights = noise.weights;
  }

  std::vector<double> fractions = {0.5, 0.3, 0.2};
  Sample exact{2, {}};
  Sample estimated{2, {}};
  std::vector<int64_t> classes;
  Bins labels;
};

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_EVALUATE_CLASSIFIED_H_
