// Powers of two that bring the largest score of each column, and the largest
// weight, near 1. Multiplying by them is exact, and sums of w s s' then neither
// overflow nor underflow. Quantities so multiplied are called "scaled".

#ifndef SCOREQUANT_TABLE_SCALING_H_
#define SCOREQUANT_TABLE_SCALING_H_

#include <span>
#include <vector>

#include "numerics/matrix.h"

namespace scorequant {

struct Scaling {
  // The largest factor. Zeros take it, and so yield to any other in Common().
  static constexpr double kOfZeros = 0x1p1000;

  static Scaling FromLargest(std::span<const double> scores, double weight);

  // One that suits the rows of both.
  static Scaling Common(const Scaling& a, const Scaling& b);

  // Converts a matrix like sum w s s' between scaled and raw units.
  Matrix RawInformation(const Matrix& scaled) const;
  Matrix ScaledInformation(const Matrix& raw) const;

  std::vector<double> columns;
  double weight = 1;
};

}  // namespace scorequant

#endif  // SCOREQUANT_TABLE_SCALING_H_
