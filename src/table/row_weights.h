// The scaled weights of some rows, in a form that a loop can hold in registers.

#ifndef SCOREQUANT_TABLE_ROW_WEIGHTS_H_
#define SCOREQUANT_TABLE_ROW_WEIGHTS_H_

#include <cmath>
#include <cstdint>

namespace scorequant {

enum class Weighting { kSigned, kAbsolute };

struct RowWeights {
  // Even if scaling would round the weight to zero.
  bool Counts(int64_t i) const { return raw[i * stride] != 0; }

  double operator[](int64_t i) const {
    const double w = raw[i * stride] * scale;
    return weighting == Weighting::kAbsolute ? std::abs(w) : w;
  }

  // What a row of scaled weight w adds to the variance of a sum of weights:
  // w^2, or for frequencies the sum of that over its unit copies.
  double Squared(double w) const { return w * (unit > 0 ? unit : w); }

  const double* raw;
  int64_t stride = 1;
  double scale = 1;
  double unit = 0;  // The scaled weight of one copy, if these are frequencies.
  Weighting weighting = Weighting::kSigned;
};

}  // namespace scorequant

#endif  // SCOREQUANT_TABLE_ROW_WEIGHTS_H_
