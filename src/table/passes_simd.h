// The passes that check and sum a chunk of rows. They are compiled for each
// instruction set, and the order of their sums does not depend on it.

#ifndef SCOREQUANT_TABLE_PASSES_SIMD_H_
#define SCOREQUANT_TABLE_PASSES_SIMD_H_

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/context.h"
#include "table/table.h"

namespace scorequant {

// Rows that do not count are left out of all that follows.
struct ChunkRows {
  static ChunkRows Of(const Table& table, RowRange range,
                      Weighting weighting = Weighting::kSigned) {
    return {table.scores().data, table.columns(), table.weights(weighting),
            range};
  }

  // Asks memory for what comes some way after these rows. GCC drops a call that
  // only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void FetchAfter(int64_t first, int64_t count) const {
    constexpr int64_t kValuesAhead = 640;
    const int64_t begin = first * columns + kValuesAhead;
    const int64_t end = std::min(begin + count * columns, range.end * columns);
    for (int64_t at = begin; at < end; at += 8) __builtin_prefetch(scores + at);
  }

  const double* scores;  // Of the whole table, by row.
  int columns;
  RowWeights weights;
  RowRange range;
  // Without labels, all rows are in one bin.
  const int32_t* labels = nullptr;
  int n_bins = 1;
  int32_t first_label = 0;
};

// Gives HashRow of every row in the range, whether it counts or not.
void HashRows(const ChunkRows& rows, uint64_t* hashes);

// Raises `largest` to the largest magnitude in each column. Returns whether the
// scores of all rows are finite, whether they count or not.
bool FindLargest(const ChunkRows& rows, double* largest);

struct WeightSums {
  enum { kCount, kWeight, kAbsolute, kSquared, kWidth };
};

// Adds to the WeightSums of each bin.
void AddWeights(const ChunkRows& rows, double* sums);

// With r = s * scale - origin, for the origin of the row's bin.
struct MomentSums {
  const double* scale;
  const double* origins;
  double* first;                  // sum w r, by bin.
  std::span<double> second = {};  // sum w r r', over all bins, if it is wanted.
  int origin_stride = 0;  // 0 if all bins have one origin, or else the columns.
  bool of_squared_weights = false;  // Whether Squared(w) takes the place of w.
};

void AddMoments(const ChunkRows& rows, const MomentSums& sums);

}  // namespace scorequant

#endif  // SCOREQUANT_TABLE_PASSES_SIMD_H_
