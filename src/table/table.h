// Weighted scores, checked once and never changed.

#ifndef SCOREQUANT_TABLE_TABLE_H_
#define SCOREQUANT_TABLE_TABLE_H_

#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "base/buffer.h"
#include "base/context.h"
#include "numerics/matrix.h"
#include "numerics/random.h"
#include "table/description.h"
#include "table/row_weights.h"
#include "table/scaling.h"

namespace scorequant {

struct Rows {
  int64_t count = 0;
  int columns = 0;
  Buffer<double> scores;         // By row.
  Buffer<double> weights;        // Empty if all are 1.
  Buffer<int32_t> classes;       // Empty without classes.
  bool weights_omitted = false;  // By the caller, who may have forgotten them.
  int least_classes = 0;         // Of the table that they come from.
};

// Allocates the scores and copies `weights`, which may be null.
template <typename T>
Rows AllocateRows(int64_t count, int64_t columns, const T* weights);

template <typename T>
Rows CopyRows(Context& context, Strided<const T> scores, const T* weights);

// Equal rows have equal hashes: adding zero makes -0 and +0 the same bits.
class RowHasher {
 public:
  void Add(double score) {
    key_ = std::rotl(key_, 29) * 0xff51afd7ed558ccdU +
           std::bit_cast<uint64_t>(score + 0.0);
  }
  uint64_t hash() const { return Hash(key_, 0); }

 private:
  uint64_t key_ = 0;
};

inline uint64_t HashRow(std::span<const double> row) {
  RowHasher hasher;
  for (const double score : row) hasher.Add(score);
  return hasher.hash();
}

// Totals over the rows of every rank, or of every batch.
struct RowCounts {
  bool operator==(const RowCounts&) const = default;
  void Add(const RowCounts& other);

  int64_t rows = 0;
  int64_t weighted_rows = 0;  // Those whose weight is not zero.
  int64_t negative_rows = 0;
  int64_t unit_rows = 0;             // Those whose weight is 1.
  int64_t rows_without_weights = 0;  // By Rows::weights_omitted.
  // A sum of hashes of the weighted rows: their order does not matter.
  uint64_t fingerprint = 0;
};

class Table;

// How a table stands to the sample for which outside information and floors are
// stated.
struct Portion {
  double share = 1;  // The expected share of that sample's weight.
  // For a side of a split: the table that was split, and each row's place in
  // it.
  std::shared_ptr<const Table> whole;
  std::vector<int64_t> origins;
};

// Copies share their rows.
class Table {
 public:
  // A batch is one part of a sample, so it may carry no weight at all.
  enum class Extent { kWholeSample, kBatch };

  // Collective. Fails on the first bad row.
  Table(Context& context, Rows rows, Description description,
        Extent extent = Extent::kWholeSample, Portion portion = {});

  // The same rows, with the model and the class names of `known` where this
  // table has none.
  Table CompletedBy(const Description& known) const;

  // The rows that this rank holds.
  int64_t rows() const { return rows_; }
  int columns() const { return columns_; }
  std::span<const double> row(int64_t i) const {
    return {scores_ + i * columns_, static_cast<size_t>(columns_)};
  }
  Strided<const double> scores() const {
    return {scores_, rows_, columns_, columns_, 1};
  }
  double weight(int64_t i) const {
    return weights_ == nullptr ? 1.0 : weights_[i];
  }
  bool weights_omitted() const { return storage_->weights_omitted; }
  double scaled_weight(int64_t i) const { return weight(i) * scaling_.weight; }

  RowWeights weights(Weighting weighting = Weighting::kSigned) const {
    static constexpr double kOne = 1;
    const bool copies = description_.weight_kind == WeightKind::kFrequency;
    return {weights_ == nullptr ? &kOne : weights_, weights_ == nullptr ? 0 : 1,
            scaling_.weight, copies ? scaling_.weight : 0, weighting};
  }
  double SquaredWeight(double w) const { return weights().Squared(w); }

  int n_classes() const { return n_classes_; }  // 0 without classes.
  int row_class(int64_t i) const { return storage_->classes[i]; }
  const Portion& portion() const { return *portion_; }

  // These three are the same on every rank.
  const Description& description() const { return description_; }
  const Scaling& scaling() const { return scaling_; }
  const RowCounts& row_counts() const { return row_counts_; }

 private:
  void Survey(Context& context, Extent extent);
  void CountClasses(Context& context);

  std::shared_ptr<const Rows> storage_;
  // Of the storage, within reach of the loops over rows.
  int64_t rows_;
  int columns_;
  const double* scores_;
  const double* weights_;
  std::shared_ptr<const Portion> portion_;
  Description description_;
  Scaling scaling_;
  RowCounts row_counts_;
  int n_classes_ = 0;
};

// Names the row and the column of a score that is not finite.
[[noreturn]] void FailOnScore(int64_t row, int column, double value,
                              const Description& description);

}  // namespace scorequant

#endif  // SCOREQUANT_TABLE_TABLE_H_
