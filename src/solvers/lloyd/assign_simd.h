// The assignment step of Lloyd's algorithm: labels the rows and updates the bin
// sums in one pass, with no rows-by-bins matrix. A rule gives each bin b an
// affine term t_b, and a row goes to the bin whose term is least.

#ifndef SCOREQUANT_SOLVERS_LLOYD_ASSIGN_SIMD_H_
#define SCOREQUANT_SOLVERS_LLOYD_ASSIGN_SIMD_H_

#include <cstdint>
#include <limits>
#include <vector>

#include "base/context.h"
#include "rule/affine.h"
#include "solvers/common/whitened_sums.h"
#include "solvers/lloyd/float_rows.h"

namespace scorequant {

inline constexpr int32_t kNoBin = -1;

// A whitened rule in the order that the kernel reads it: for each group of
// bins, their offsets and then their slopes, column by column.
struct PackedRule {
  static constexpr int kGroup = 4;

  explicit PackedRule(const AffineRule& rule);

  // Bin b's offset, which its slopes follow at steps of kGroup.
  static int Place(int b, int rank) {
    return b / kGroup * kGroup * (rank + 1) + b % kGroup;
  }

  int n_bins;
  std::vector<float> numbers;  // The bins' numbers as floats, to broadcast.
  std::vector<float> values;
  // Empty, or for each bin what its own rows add to its term, per unit weight.
  std::vector<float> repulsion;
  // A change of the rule moves the terms of far rows most, so margins are
  // divided by sqrt(1 + leverage |x|^2).
  float leverage = 0;
  // Of a shortlist: the least by which a bin that was left out loses.
  float largest_margin = std::numeric_limits<float>::max();
};

// Gives the rows of `range` the rule's labels. Adds each change of bin to
// `changes`, which is laid out like WhitenedSums::sums, and returns their
// number. `margins` is null, or gets the runner-up's t less the winner's, or
// for compact rows a lower bound on that.
int64_t AssignRows(const FloatRows& rows, const PackedRule& rule,
                   RowRange range, int32_t* labels, float* margins,
                   double* changes);

// Writes the sums, laid out likewise, when each row is shared among the bins as
// exp(-t_b / temperature).
void ShareRows(const FloatRows& rows, const PackedRule& rule, RowRange range,
               double temperature, double* sums);

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_LLOYD_ASSIGN_SIMD_H_
