// A solver's running sums for each bin, in the coordinates of a Frame.

#ifndef SCOREQUANT_PARTITION_CELLS_H_
#define SCOREQUANT_PARTITION_CELLS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "numerics/context.h"
#include "numerics/matrix.h"
#include "partition/frame.h"
#include "partition/work_rows.h"
#include "rule/rule.h"

namespace scorequant {

struct Cells {
  // The columns of `sums`: rows, weight, and then sum w x.
  enum { kCount, kWeight, kPoint };

  Cells() = default;
  Cells(int n_bins, int rank) : sums(n_bins, kPoint + rank) {}

  int n_bins() const { return sums.rows(); }
  int rank() const { return sums.columns() - kPoint; }
  double count(int bin) const { return sums(bin, kCount); }
  double weight(int bin) const { return sums(bin, kWeight); }
  bool empty(int bin) const { return count(bin) == 0 || weight(bin) <= 0; }
  int EmptyBins() const;

  Matrix Means() const;  // Zero for an empty bin.

  // I - B: the frame's scatter less that between the means.
  Matrix Lost(const Frame& frame) const;

  Matrix sums;
};

// Collective.
Cells SumCells(Context& context, const WorkRows& rows, const Frame& frame,
               const int32_t* labels, int n_bins,
               Weighting weighting = Weighting::kAbsolute);

// The rule that sends x to the nearest mean in the metric M:
// g_b = -2 M mean_b and h_b = mean_b' M mean_b.
AffineRule NearestMeanRule(const Matrix& means, const Matrix& metric);

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_CELLS_H_
