// Whitened rows in single precision, column by column. Lloyd's algorithm runs
// on these. It only proposes bins: every result is settled in double precision.

#ifndef SCOREQUANT_SOLVERS_LLOYD_FLOAT_ROWS_H_
#define SCOREQUANT_SOLVERS_LLOYD_FLOAT_ROWS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "solvers/common/whitened_basis.h"
#include "solvers/common/work_rows.h"

namespace scorequant {

class FloatRows {
 public:
  // Kernels work on whole tiles. The last is filled with rows of weight zero.
  static constexpr int64_t kTileRows = 64;
  static constexpr int64_t kChunkRows = 2048;

  // Leaves the rows unset, and reuses the storage if it is large enough.
  void Resize(int64_t size, int rank);

  int64_t size() const { return size_; }
  int64_t padded_size() const {
    return ChunkCount(size_, kTileRows) * kTileRows;
  }
  int rank() const { return rank_; }
  int64_t stride() const { return stride_; }

  // Column number rank() holds the weights.
  float* column(int j) { return values_.data() + j * stride_; }
  const float* column(int j) const { return values_.data() + j * stride_; }
  float weight(int64_t i) const { return column(rank_)[i]; }
  void CopyPoint(int64_t i, std::span<double> x) const {
    for (int j = 0; j < rank_; ++j) x[j] = column(j)[i];
  }

  bool compact = false;  // Whether the rows of a tile lie close together.

 private:
  Buffer<float> values_;
  int64_t size_ = 0;
  int64_t stride_ = 0;
  int rank_ = 0;
};

// A copy of those rows of a parent whose key is under a threshold.
struct Selection {
  // If the parent has labels, these rows get theirs.
  void Select(Context& context, const FloatRows& parent, const float* keys,
              float threshold, const int32_t* parent_labels = nullptr);
  void ReturnLabels(Context& context, int32_t* parent_labels) const;

  FloatRows rows;
  Buffer<int32_t> labels;
  std::vector<int64_t> starts;  // Where each chunk of the parent begins here.
  Buffer<int32_t> sources;      // Each row's place in its chunk of the parent.
};

FloatRows MakeFloatRows(Context& context, const WorkRows& rows,
                        const WhitenedBasis& basis);

// Every rank's rows, on every rank.
FloatRows GatherFloatRows(Context& context, const FloatRows& rows);

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_LLOYD_FLOAT_ROWS_H_
