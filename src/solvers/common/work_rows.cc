#include "solvers/common/work_rows.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "table/passes_simd.h"

namespace scorequant {
namespace {

// Numbers distinct rows in order of first appearance, up to a stated capacity.
// It refers to the rows that it is given.
class DistinctRows {
 public:
  DistinctRows(size_t columns, int64_t capacity)
      : columns_(columns),
        slots_(std::bit_ceil<uint64_t>(2 * capacity + 1), -1) {
    rows_.reserve(capacity);
  }

  int32_t NumberOf(std::span<const double> row) {
    return NumberOf(row, HashRow(row));
  }
  int32_t NumberOf(std::span<const double> row, uint64_t hash) {
    for (uint64_t probe = hash;; ++probe) {
      int32_t& slot = slots_[probe & (slots_.size() - 1)];
      if (slot < 0) {
        rows_.push_back(row.data());
        return slot = static_cast<int32_t>(size() - 1);
      }
      if (std::equal(row.begin(), row.end(), rows_[slot])) return slot;
    }
  }

  int64_t size() const { return std::ssize(rows_); }
  std::vector<double> Scores() const {
    std::vector<double> scores;
    scores.reserve(rows_.size() * columns_);
    for (const double* row : rows_)
      scores.insert(scores.end(), row, row + columns_);
    return scores;
  }

 private:
  size_t columns_;
  std::vector<int32_t> slots_;
  std::vector<const double*> rows_;
};

WorkRows GatherRows(Ranks& ranks, const WorkRows& rows) {
  std::vector<double> scores;
  std::vector<WorkRows::Load> loads;
  for (int64_t i = 0; i < rows.size(); ++i) {
    scores.insert(scores.end(), rows.row(i).begin(), rows.row(i).end());
    loads.push_back({rows.weight(i), rows.occupancy(i)});
  }
  return {static_cast<int>(rows.scores().columns), ranks.Gather<double>(scores),
          ranks.Gather<WorkRows::Load>(loads)};
}

}  // namespace

WorkRows::WorkRows(const Table& table, std::span<const int> floor_classes,
                   std::span<const int> background_classes)
    : table_(&table),
      scores_(table.scores()),
      absolute_(table.weights(Weighting::kAbsolute)),
      signed_(table.weights()) {
  if (!floor_classes.empty()) counted_.resize(kMaxClasses);
  for (const int counted : floor_classes) counted_[counted] = true;
  if (!background_classes.empty()) background_.resize(kMaxClasses);
  for (const int c : background_classes) background_[c] = true;
}

WorkRows::WorkRows(int columns, std::vector<double> scores,
                   std::vector<Load> loads)
    : copied_scores_(std::move(scores)),
      loads_(std::move(loads)),
      scores_{copied_scores_.data(), std::ssize(loads_), columns, columns, 1} {
  if (loads_.empty()) return;
  constexpr int64_t kStride = sizeof(Load) / sizeof(double);
  absolute_ = {&loads_[0].absolute_weight, kStride};
  signed_ = {&loads_[0].occupancy.net_weight, kStride};
}

std::optional<MergedRows> MergeEqualRows(Context& context,
                                         const WorkRows& rows) {
  Ranks& ranks = context.ranks();
  std::optional<WorkRows> gathered;
  if (ranks.distributed()) gathered.emplace(GatherRows(ranks, rows));
  const WorkRows& all = gathered ? *gathered : rows;
  const int columns = static_cast<int>(all.scores().columns);
  DistinctRows distinct(columns, all.size());
  std::vector<int32_t> numbers(all.size());
  Buffer<uint64_t> hashes(all.size());
  context.ForEachChunk(all.size(), [&](RowRange range, int) {
    HashRows({all.scores().data, columns, all.weights(), range},
             &hashes[range.begin]);
  });
  for (int64_t i = 0; i < all.size(); ++i)
    numbers[i] = distinct.NumberOf(all.row(i), hashes[i]);
  if (!gathered && distinct.size() == all.size()) return std::nullopt;

  std::vector<WorkRows::Load> merged(distinct.size());
  for (int64_t i = 0; i < all.size(); ++i) {
    merged[numbers[i]].absolute_weight += all.weight(i);
    merged[numbers[i]].occupancy += all.occupancy(i);
  }
  const auto own = numbers.begin() + ranks.TotalBefore(rows.size());
  return MergedRows{WorkRows(columns, distinct.Scores(), std::move(merged)),
                    {own, own + rows.size()}};
}

int64_t CountDistinctRows(Context& context, const WorkRows& rows,
                          int64_t enough) {
  const size_t columns = rows.scores().columns;
  DistinctRows distinct(columns, enough);
  for (int64_t i = 0; i < rows.size() && distinct.size() < enough; ++i) {
    distinct.NumberOf(rows.row(i));
  }
  const std::vector<double> all =
      context.ranks().Gather<double>(distinct.Scores());
  for (size_t at = 0; at < all.size() && distinct.size() < enough;
       at += columns) {
    distinct.NumberOf(std::span(all).subspan(at, columns));
  }
  return distinct.size();
}

}  // namespace scorequant
