#include "table/scaling.h"

#include <algorithm>
#include <cmath>

namespace scorequant {
namespace {

double FactorFor(double largest) {
  const int most = std::ilogb(Scaling::kOfZeros);
  return std::ldexp(1.0, -std::clamp(std::ilogb(largest), -most, most));
}

// Adds exponents, because the product of the factors may not fit in a double.
Matrix Rescaled(Matrix matrix, const Scaling& scaling, int direction) {
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int j = 0; j < matrix.columns(); ++j) {
      const int exponent = std::ilogb(scaling.weight) +
                           std::ilogb(scaling.columns[i]) +
                           std::ilogb(scaling.columns[j]);
      matrix(i, j) = std::ldexp(matrix(i, j), direction * exponent);
    }
  }
  return matrix;
}

}  // namespace

Scaling Scaling::FromLargest(std::span<const double> scores, double weight) {
  Scaling scaling;
  for (const double largest : scores) {
    scaling.columns.push_back(FactorFor(largest));
  }
  scaling.weight = FactorFor(weight);
  return scaling;
}

Scaling Scaling::Common(const Scaling& a, const Scaling& b) {
  Scaling common = a;
  for (size_t j = 0; j < a.columns.size(); ++j) {
    common.columns[j] = std::min(a.columns[j], b.columns[j]);
  }
  common.weight = std::min(a.weight, b.weight);
  return common;
}

// An entry that does not fit in a double is given no value.
Matrix Scaling::RawInformation(const Matrix& scaled) const {
  Matrix raw = Rescaled(scaled, *this, -1);
  for (int i = 0; i < raw.rows(); ++i) {
    for (int j = 0; j < raw.columns(); ++j) {
      if (scaled(i, j) != 0 && !std::isnormal(raw(i, j))) raw(i, j) = kNoValue;
    }
  }
  return raw;
}

Matrix Scaling::ScaledInformation(const Matrix& raw) const {
  return Rescaled(raw, *this, 1);
}

}  // namespace scorequant
