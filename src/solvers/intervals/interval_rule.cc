#include "solvers/intervals/interval_rule.h"

#include <algorithm>
#include <cmath>

#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

// Scatter across the line, relative to that along it, which counts as rounding.
constexpr double kAcrossLine = 1e-12;

}  // namespace

// The slope falls by one from bin to bin, and the offset rises by cut - anchor.
// The anchor is at the narrowest gap, where rounding would matter most.
AffineRule CutRule(const Intervals& intervals, std::span<const double> wishes,
                   double clearance, int columns, int column, double scale) {
  const int n_bins = static_cast<int>(intervals.lowest.size());
  const auto gap = [&](int b) {
    return intervals.lowest[b + 1] - intervals.highest[b];
  };
  int pivot = 0;
  for (int b = 1; b + 1 < n_bins; ++b) {
    if (gap(b) < gap(pivot)) pivot = b;
  }
  const double anchor = intervals.highest[pivot];
  const auto cut = [&](int b) {
    const double wish = wishes[b] - intervals.highest[b];
    return intervals.highest[b] - anchor +
           std::clamp(wish, gap(b) * clearance, gap(b) * (1 - clearance));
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

std::optional<int> ScalarColumn(const BinSums& whole,
                                const WhitenedBasis& basis) {
  const Eigensystem spreads = SymmetricEigen(basis.scatter);
  const int along = basis.rank() - 1;
  if (whole.columns() == 1 || spreads.values[along] == 0) return 0;
  if (along > 0 &&
      spreads.values[along - 1] > kAcrossLine * spreads.values[along]) {
    return std::nullopt;
  }
  // The place on the line, as a combination of scaled scores.
  std::vector<double> place(whole.columns());
  for (int k = 0; k < basis.rank(); ++k) {
    AddScaled(spreads.vectors(k, along), basis.map.row(k), place);
  }
  for (int j = 0; j < whole.columns(); ++j)
    place[j] /= whole.scaling.columns[j];

  // Outside information can flatten the scatter into a line along which some
  // columns say nothing. Of those that follow it, take the one that varies
  // most for its size, since it has the most digits to tell rows apart.
  const Matrix scatter = whole.Scatter();
  const double weight = whole.weights[0];
  std::optional<int> best;
  double best_share = 0;
  for (int j = 0; j < whole.columns(); ++j) {
    const double explained = std::pow(Dot(scatter.row(j), place), 2) /
                             (weight * spreads.values[along]);
    const double size =
        scatter(j, j) + weight * std::pow(whole.origins(0, j), 2);
    if (explained >= (1 - 100 * kAcrossLine) * scatter(j, j) &&
        scatter(j, j) > best_share * size) {
      best_share = scatter(j, j) / size;
      best = j;
    }
  }
  return best;
}

Solution FitIntervals(Context& context, const WorkRows& rows,
                      const WhitenedBasis& basis, const Scaling& scaling,
                      int column, int n_bins, const Floors* floors) {
  const double scale = scaling.columns[column];
  Buffer<double> values(rows.size());
  Buffer<double> weights(rows.size());
  context.ForEachChunk(rows.size(), [&](RowRange range, int) {
    for (int64_t i = range.begin; i < range.end; ++i) {
      weights[i] = rows.weight(i);
      values[i] = rows.row(i)[column] * scale;
    }
  });
  const Intervals intervals =
      BestIntervals(context, values.span(), weights.span(), n_bins, floors,
                    [&](std::span<const int32_t> numbers, Occupancy* out) {
                      for (const int32_t i : numbers)
                        *out++ = rows.occupancy(i);
                    });

  if (const int64_t found = std::ssize(intervals.means); found < n_bins) {
    Fail(Status::kInvalidArgument, "cannot fill ", Counted(n_bins, "bin"),
         " with only ", Counted(found, "distinct row"));
  }
  // Future rows go to the nearest mean, as far as the training rows allow.
  std::vector<double> midpoints(n_bins - 1);
  for (int b = 0; b + 1 < n_bins; ++b) {
    midpoints[b] = (intervals.means[b] + intervals.means[b + 1]) / 2;
  }
  Solution solution;
  solution.rule =
      CutRule(intervals, midpoints, 1.0 / 64, basis.columns(), column, scale);
  solution.stop_reason = StopReason::kExactOptimum;
  return solution;
}

}  // namespace scorequant
