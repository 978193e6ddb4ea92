// The jackknife by brute force: the figure is computed anew without each row.

#ifndef SCOREQUANT_TESTS_SUPPORT_JACKKNIFE_H_
#define SCOREQUANT_TESTS_SUPPORT_JACKKNIFE_H_

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>
#include <vector>

#include "support/sample.h"

namespace scorequant::test {

// A figure as a function of the rows' weights.
using OfWeights = std::function<double(const std::vector<double>&)>;

// w d figure / d w for one row, by central differences.
inline double NumericInfluence(const OfWeights& figure,
                               std::vector<double> weights, size_t row) {
  constexpr double kStep = 1e-4;
  const double weight = weights[row];
  weights[row] = weight * (1 + kStep);
  const double above = figure(weights);
  weights[row] = weight * (1 - kStep);
  return (above - figure(weights)) / (2 * kStep);
}

inline double WithoutRow(const OfWeights& figure, std::vector<double> weights,
                         size_t row) {
  weights[row] = 0;
  return figure(weights);
}

// At 95%, on the scale of the figure given.
struct BruteJackknife {
  BruteJackknife(const OfWeights& theta, const std::vector<double>& weights) {
    const auto n = static_cast<double>(weights.size());
    std::vector<double> deleted;
    double mean = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      mean += deleted.emplace_back(WithoutRow(theta, weights, i)) / n;
    }
    double s2 = 0, s4 = 0;
    for (const double value : deleted) {
      s2 += std::pow(value - mean, 2);
      s4 += std::pow(value - mean, 4);
    }
    const boost::math::students_t student(
        2 / std::max(s4 / (s2 * s2) - 1 / n, 2 / (n - 1)));
    const double half = quantile(student, 0.975) * std::sqrt(s2 * (n - 1) / n);
    centre = n * theta(weights) - (n - 1) * mean;
    lower = centre - half;
    upper = centre + half;
  }

  double centre;
  double lower;
  double upper;
};

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_JACKKNIFE_H_
