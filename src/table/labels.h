// One bin per row of a table, read in place from the caller's array.

#ifndef SCOREQUANT_TABLE_LABELS_H_
#define SCOREQUANT_TABLE_LABELS_H_

#include <cstdint>
#include <span>

#include "base/error.h"
#include "table/description.h"

namespace scorequant {

class Labels {
 public:
  // `first` is the value that stands for bin 0. Fails on a label out of range.
  Labels(std::span<const int32_t> values, int n_bins, int32_t first = 0)
      : values_(values), n_bins_(n_bins), first_(first) {
    CheckBinCount(n_bins);
    // This loop, unlike one that can stop, is vectorized.
    int32_t outside = 0;
    for (const int32_t value : values) {
      outside |= static_cast<uint32_t>(value) - first >= uint32_t(n_bins);
    }
    if (outside == 0) return;
    for (int64_t i = 0; i < size(); ++i) {
      const int64_t bin = int64_t{values[i]} - first;
      if (bin < 0 || bin >= n_bins) {
        Fail(Status::kInvalidData, "row ", Row{i}, " has label ", Index{bin},
             ", outside ", Index{0}, " to ", Index{n_bins - 1});
      }
    }
  }

  int64_t size() const { return std::ssize(values_); }
  int n_bins() const { return n_bins_; }
  int operator[](int64_t row) const { return values_[row] - first_; }
  const int32_t* values() const { return values_.data(); }
  int32_t first() const { return first_; }

 private:
  std::span<const int32_t> values_;
  int n_bins_;
  int32_t first_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_TABLE_LABELS_H_
