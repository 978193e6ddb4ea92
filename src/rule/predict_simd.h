// The kernels of RuleScanner, compiled for each instruction set.

#ifndef SCOREQUANT_RULE_PREDICT_SIMD_H_
#define SCOREQUANT_RULE_PREDICT_SIMD_H_

#include <cstdint>
#include <vector>

#include "base/context.h"
#include "numerics/matrix.h"
#include "rule/affine.h"

namespace scorequant {

template <typename T>
Strided<const T> RowsOf(Strided<const T> scores, RowRange range) {
  scores.data += range.begin * scores.row_stride;
  scores.rows = range.size();
  return scores;
}

// Rows past a block, to be fetched from memory while the block is scanned.
class Ahead {
 public:
  Ahead() = default;

  // Only for rows that lie together: the processor foresees the others.
  template <typename T>
  Ahead(Strided<const T> scores, int64_t block_end) {
    const int64_t first_row = block_end + kSkippedRows;
    if (scores.column_stride == 1 && scores.row_stride == scores.columns &&
        first_row < scores.rows) {
      bytes_ = reinterpret_cast<const char*>(&scores(first_row, 0));
      row_bytes_ = scores.columns * int64_t{sizeof(T)};
      rows_ = scores.rows - first_row;
    }
  }

  // GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void Fetch(int64_t first_row, int64_t count) const {
    if (first_row + count > rows_) return;
    for (int64_t at = 0; at < count * row_bytes_; at += 64) {
      __builtin_prefetch(bytes_ + first_row * row_bytes_ + at);
    }
  }

 private:
  // With few bins, a block is scanned in less time than memory takes to answer.
  static constexpr int64_t kSkippedRows = 192;

  const char* bytes_ = nullptr;
  int64_t row_bytes_ = 0;
  int64_t rows_ = 0;
};

// Writes s_j - a_j in columns of RuleScanner::kBlockRows, padded with zeros.
// Returns false if any of them is NaN or larger in magnitude than `limit`.
bool LoadRuleBlock(Strided<const double> scores, const double* anchor,
                   double limit, double* columns);
bool LoadRuleBlock(Strided<const float> scores, const double* anchor,
                   double limit, double* columns);

void ScanRuleBlock(const AffineRule& rule, const double* columns, int count,
                   int32_t* labels, double* best, double* margins, Ahead ahead);

// A rule in single precision. Its terms are within a known distance of the
// rule's, so a bin that wins by more than twice that is the rule's bin too.
struct RoughRule {
  explicit RoughRule(const AffineRule& rule);

  int n_bins() const { return static_cast<int>(offsets.size()); }

  const double* anchor;
  std::vector<float> slopes;
  std::vector<float> offsets;
  // No term, nor any part of one, is over a quarter of the row's size:
  // constant + sum_j weights_j |s_j - a_j|.
  float constant;
  std::vector<float> weights;
  float doubt;  // A margin of this share of the size may be only rounding.
};

// Labels whole blocks from the start of `range`, up to the first in which a
// label is in doubt or a score is not finite. Returns the row at which it
// stopped.
int64_t LabelRoughly(const RoughRule& rule, Strided<const double> scores,
                     RowRange range, int32_t first_label, int32_t* labels);
int64_t LabelRoughly(const RoughRule& rule, Strided<const float> scores,
                     RowRange range, int32_t first_label, int32_t* labels);

}  // namespace scorequant

#endif  // SCOREQUANT_RULE_PREDICT_SIMD_H_
