#include "partition/scalar_fit.h"

#include <algorithm>
#include <cmath>

#include "numerics/linear_algebra.h"
#include "partition/scalar_dp.h"

namespace scorequant {
namespace {

// Scatter across the line, relative to that along it, which counts as rounding.
constexpr double kAcrossLine = 1e-12;

// t_b falls in slope by one with each bin, and h_(b+1) - h_b = cut_b - anchor.
// The anchor is at the narrowest gap, where t then has all its digits.
AffineRule CutRule(const Intervals& intervals, std::span<const double> wishes,
                   int columns, int column, double scale) {
  const int n_bins = static_cast<int>(intervals.lowest.size());
  const auto gap = [&](int b) {
    return intervals.lowest[b + 1] - intervals.highest[b];
  };
  int pivot = 0;
  for (int b = 1; b + 1 < n_bins; ++b) {
    if (gap(b) < gap(pivot)) pivot = b;
  }
  const double anchor = intervals.highest[pivot];
  // A cut stays well inside its gap, whatever is wished.
  const auto cut = [&](int b) {
    const double wish = wishes[b] - intervals.highest[b];
    return intervals.highest[b] - anchor +
           std::clamp(wish, gap(b) / 64, gap(b) * 63 / 64);
  };

  AffineRule rule{std::vector<double>(columns), Matrix(n_bins, columns),
                  std::vector<double>(n_bins)};
  rule.anchor[column] = anchor / scale;
  for (int b = 0; b < n_bins; ++b) rule.slopes(b, column) = (pivot - b) * scale;
  for (int b = pivot + 1; b < n_bins; ++b) {
    rule.offsets[b] = rule.offsets[b - 1] + cut(b - 1);
  }
  for (int b = pivot - 1; b >= 0; --b) {
    rule.offsets[b] = rule.offsets[b + 1] - cut(b);
  }
  return rule;
}

}  // namespace

std::optional<int> ScalarColumn(const BinSums& whole, const Frame& frame) {
  const std::vector<double> spreads = SymmetricEigen(frame.scatter).values;
  if (frame.rank() > 1 &&
      spreads[frame.rank() - 2] > kAcrossLine * spreads.back()) {
    return std::nullopt;
  }
  const Matrix scatter = whole.Scatter();
  int best = 0;
  double best_share = 0;
  for (int j = 0; j < whole.columns(); ++j) {
    const double offset = whole.weights[0] * std::pow(whole.origins(0, j), 2);
    if (scatter(j, j) > best_share * (scatter(j, j) + offset)) {
      best_share = scatter(j, j) / (scatter(j, j) + offset);
      best = j;
    }
  }
  return best;
}

Solution FitIntervals(Context& context, const WorkRows& rows,
                      const Frame& frame, const Scaling& scaling, int column,
                      int n_bins, const Floors* floors) {
  const double scale = scaling.columns[column];
  Buffer<double> values(rows.size());
  Buffer<double> weights(rows.size());
  context.ForEachChunk(rows.size(), [&](RowRange range, int) {
    for (int64_t i = range.begin; i < range.end; ++i) {
      weights[i] = rows.weight(i);
      values[i] = weights[i] == 0 ? 0 : rows.row(i)[column] * scale;
    }
  });
  const Intervals intervals =
      floors == nullptr
          ? BestIntervals(context, values.span(), weights.span(), n_bins)
          : BestIntervals(
                context, values.span(), weights.span(),
                [&](int64_t i) { return rows.occupancy(i); }, *floors, n_bins);

  // Future rows go to the nearest mean, as far as the training rows allow.
  std::vector<double> midpoints(n_bins - 1);
  for (int b = 0; b + 1 < n_bins; ++b) {
    midpoints[b] = (intervals.means[b] + intervals.means[b + 1]) / 2;
  }
  Solution solution;
  solution.rule = CutRule(intervals, midpoints, frame.columns(), column, scale);
  solution.stop_reason = StopReason::kExactOptimum;
  return solution;
}

std::optional<BinEdges> EdgesOf(const AffineRule& rule) {
  std::optional<BinEdges> found;
  for (int j = 0; j < rule.columns(); ++j) {
    bool used = rule.columns() == 1;
    for (int b = 0; b < rule.n_bins(); ++b) used |= rule.slopes(b, j) != 0;
    if (used && found) return std::nullopt;
    if (used) found = {j, {}};
  }
  for (int b = 0; found && b + 1 < rule.n_bins(); ++b) {
    const int j = found->column;
    found->edges.push_back(rule.anchor[j] +
                           (rule.offsets[b + 1] - rule.offsets[b]) /
                               (rule.slopes(b, j) - rule.slopes(b + 1, j)));
  }
  return found;
}

}  // namespace scorequant
