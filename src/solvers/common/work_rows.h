// The rows that a solver moves: a table's own, or a copy in which each row
// stands for several, because they are equal or because it was sampled.

#ifndef SCOREQUANT_SOLVERS_COMMON_WORK_ROWS_H_
#define SCOREQUANT_SOLVERS_COMMON_WORK_ROWS_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/context.h"
#include "solvers/common/floors.h"
#include "table/bin_sums.h"
#include "table/table.h"

namespace scorequant {

class WorkRows {
 public:
  // The totals of the table's rows that one copied row stands for.
  struct Load {
    double absolute_weight = 0;
    Occupancy occupancy;
  };

  // The floors count the rows of `floor_classes`. An empty list, of those or of
  // `background_classes`, stands for all rows.
  WorkRows(const Table& table, std::span<const int> floor_classes,
           std::span<const int> background_classes = {});
  WorkRows(int columns, std::vector<double> scores, std::vector<Load> loads);

  int64_t size() const { return scores_.rows; }
  Strided<const double> scores() const { return scores_; }
  std::span<const double> row(int64_t i) const {
    return {&scores_(i, 0), static_cast<size_t>(scores_.columns)};
  }

  // In scaled units. Solvers place bins by |w|; floors and reports use w.
  RowWeights weights(Weighting weighting = Weighting::kAbsolute) const {
    return weighting == Weighting::kAbsolute ? absolute_ : signed_;
  }
  double weight(int64_t i, Weighting weighting = Weighting::kAbsolute) const {
    return weights(weighting)[i];
  }

  [[gnu::always_inline]] Occupancy occupancy(int64_t i) const {
    if (table_ == nullptr) return loads_[i].occupancy;
    const double w = table_->scaled_weight(i);
    const auto among = [&](const std::vector<bool>& classes) {
      return w != 0 && (classes.empty() || classes[table_->row_class(i)]);
    };
    const double square = table_->SquaredWeight(w);
    Occupancy row =
        among(counted_) ? Occupancy{1, w, square, w} : Occupancy{0, 0, 0, w};
    if (among(background_)) {
      row.background = w;
      row.squared_background = square;
    }
    return row;
  }

  WorkRows(WorkRows&&) noexcept = default;  // A copy would point at the source.

 private:
  const Table* table_ = nullptr;
  std::vector<bool> counted_;
  std::vector<bool> background_;
  std::vector<double> copied_scores_;
  std::vector<Load> loads_;
  Strided<const double> scores_;
  RowWeights absolute_{};
  RowWeights signed_{};
};

// The rows of all ranks, on every rank, with equal ones merged.
struct MergedRows {
  WorkRows rows;
  std::vector<int32_t> merged_into;  // For this rank's rows.
};
// Nothing if one process holds all rows, and no two are equal.
std::optional<MergedRows> MergeEqualRows(Context& context,
                                         const WorkRows& rows);

// The distinct rows of all ranks, counted no further than `enough`.
int64_t CountDistinctRows(Context& context, const WorkRows& rows,
                          int64_t enough);

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_COMMON_WORK_ROWS_H_
