#include "uncertainty/closure_sums.h"

#include <cmath>
#include <utility>

#include "numerics/linear_algebra.h"
#include "table/passes_simd.h"

namespace scorequant {
namespace {

ClosureSums SumAbout(Context& context, const Table& table,
                     const std::vector<double>& origin) {
  const int columns = table.columns();
  const double* scale = table.scaling().columns.data();
  const std::vector<double> totals = context.SumOverRows(
      table.rows(), WeightSums::kWidth + columns * (2 + columns),
      [&](RowRange range, std::span<double> chunk) {
        const ChunkRows rows = ChunkRows::Of(table, range);
        const std::span<double> moments = chunk.subspan(WeightSums::kWidth);
        AddWeights(rows, chunk.data());
        AddMoments(rows, {scale, origin.data(), moments.data()});
        AddMoments(rows, {scale, origin.data(), &moments[columns],
                          moments.subspan(2 * columns), 0, true});
      });
  const auto first = totals.begin() + WeightSums::kWidth;
  const auto squared_first = first + columns;
  const auto second = squared_first + columns;
  return {table.scaling(),
          totals[WeightSums::kWeight],
          totals[WeightSums::kAbsolute],
          totals[WeightSums::kSquared],
          origin,
          {first, squared_first},
          {squared_first, second},
          Matrix(columns, columns, {second, totals.end()})};
}

void ChangeScaling(const Scaling& target, ClosureSums& sums) {
  const double weight = target.weight / sums.scaling.weight;
  const auto change = [&](int j) {
    return target.columns[j] / sums.scaling.columns[j];
  };
  sums.weight *= weight;
  sums.absolute_weight *= weight;
  sums.squared_weight *= weight * weight;
  for (int j = 0; j < sums.columns(); ++j) {
    sums.origin[j] *= change(j);
    sums.first_moments[j] *= weight * change(j);
    sums.squared_first_moments[j] *= weight * weight * change(j);
    for (int k = 0; k < sums.columns(); ++k) {
      sums.second_moments(j, k) *= weight * weight * change(j) * change(k);
    }
  }
  sums.scaling = target;
}

}  // namespace

// With e = old origin - new origin, each r becomes r + e.
void ClosureSums::MoveOrigin(const std::vector<double>& target) {
  std::vector<double> e = origin;
  AddScaled(-1, target, e);
  for (int j = 0; j < columns(); ++j) {
    for (int k = 0; k < columns(); ++k) {
      second_moments(j, k) += squared_first_moments[j] * e[k] +
                              e[j] * squared_first_moments[k] +
                              squared_weight * (e[j] * e[k]);
    }
  }
  AddScaled(weight, e, first_moments);
  AddScaled(squared_weight, e, squared_first_moments);
  origin = target;
}

void ClosureSums::Merge(ClosureSums other) {
  if (other.absolute_weight == 0) return;
  if (absolute_weight == 0) {
    *this = std::move(other);
    return;
  }
  const Scaling common = Scaling::Common(scaling, other.scaling);
  ChangeScaling(common, *this);
  ChangeScaling(common, other);
  const double share =
      other.squared_weight / (squared_weight + other.squared_weight);
  std::vector<double> between = origin;
  for (int j = 0; j < columns(); ++j) {
    between[j] += share * (other.origin[j] - origin[j]);
  }
  MoveOrigin(between);
  other.MoveOrigin(between);
  weight += other.weight;
  absolute_weight += other.absolute_weight;
  squared_weight += other.squared_weight;
  AddScaled(1, other.first_moments, first_moments);
  AddScaled(1, other.squared_first_moments, squared_first_moments);
  second_moments = Sum(second_moments, other.second_moments);
}

ClosureSums SumClosure(Context& context, const Table& table) {
  if (table.description().model == Model::kIntensity ||
      table.row_counts().weighted_rows == 0) {
    return {};
  }
  std::vector<double> centre(table.columns());
  ClosureSums sums = SumAbout(context, table, centre);

  // Sums about zero serve unless an offset would cost a variance four digits.
  bool offset = false;
  for (int j = 0; j < table.columns(); ++j) {
    centre[j] = sums.squared_first_moments[j] / sums.squared_weight;
    offset = offset || centre[j] * sums.squared_first_moments[j] >
                           (1 - 1e-4) * sums.second_moments(j, j);
  }
  if (offset) return SumAbout(context, table, centre);
  return sums;
}

}  // namespace scorequant
