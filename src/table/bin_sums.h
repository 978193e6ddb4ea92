// All that the information algebra needs to know of labelled rows. Sums of
// separate batches can be merged.
//
// Moments are taken about a point inside each bin, so the scatter comes from
// residuals and keeps its digits under any offset. All values are scaled.

#ifndef SCOREQUANT_TABLE_BIN_SUMS_H_
#define SCOREQUANT_TABLE_BIN_SUMS_H_

#include <cstdint>
#include <vector>

#include "base/context.h"
#include "numerics/matrix.h"
#include "table/labels.h"
#include "table/scaling.h"
#include "table/table.h"

namespace scorequant {

struct BinSums {
  int n_bins() const { return origins.rows(); }
  int columns() const { return origins.columns(); }

  // The mean score of each bin, or zero where its weight is zero.
  Matrix Means() const;

  // F - B = sum w (s - mean)(s - mean)'.
  Matrix Scatter() const;

  // (sum w)^2 / sum w^2, or zero for an empty bin.
  double EffectiveRows(int bin) const;

  // Adds the rows of `other`, which has the same shape.
  void Merge(BinSums other);

  Scaling scaling;
  std::vector<int64_t> counts;           // Rows whose weight is not zero.
  std::vector<double> weights;           // sum w
  std::vector<double> absolute_weights;  // sum |w|
  std::vector<double> squared_weights;   // sum Table::SquaredWeight(w)
  Matrix origins;                        // o_b = sum |w| s / sum |w|
  Matrix first_moments;                  // sum w (s - o_b), for each bin
  Matrix second_moments;                 // sum w (s - o_b)(s - o_b)', pooled
  Matrix sample;  // Raw, from SampleOfRows. May be empty.
};

// Collective.
BinSums SumBins(Context& context, const Table& table, const Labels& labels);

// A row counts in bin b with the weight w share_b, as if its label were drawn
// with those probabilities. `shares` has a column per bin. Fails on a row with
// a negative share or that does not sum to 1. Collective.
BinSums SumSharedBins(Context& context, const Table& table,
                      Strided<const double> shares);

// The whole table as one bin, with w or with |w|. Collective.

BinSums SumTable(Context& context, const Table& table,
                 Weighting weighting = Weighting::kSigned);

}  // namespace scorequant

#endif  // SCOREQUANT_TABLE_BIN_SUMS_H_
