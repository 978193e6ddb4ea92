#include "partition/cells.h"

#include <algorithm>

#include "numerics/dimension.h"
#include "numerics/linear_algebra.h"

namespace scorequant {

int Cells::EmptyBins() const {
  int count = 0;
  for (int b = 0; b < n_bins(); ++b) count += empty(b) ? 1 : 0;
  return count;
}

Matrix Cells::Means() const {
  Matrix means(n_bins(), rank());
  for (int b = 0; b < n_bins(); ++b) {
    if (empty(b)) continue;
    AddScaled(1 / weight(b), sums.row(b).subspan(kPoint), means.row(b));
  }
  return means;
}

Matrix Cells::Lost(const Frame& frame) const {
  std::vector<double> weights(n_bins());
  for (int b = 0; b < n_bins(); ++b) weights[b] = weight(b);
  return Sum(frame.scatter, WeightedGram(Means(), weights), -1);
}

Cells SumCells(Context& context, const WorkRows& rows, const Frame& frame,
               const int32_t* labels, int n_bins, Weighting weighting) {
  // The map is linear, so it is applied to the sums and not to every row.
  const int width = Cells::kPoint + frame.columns();
  const double* anchor = frame.anchor.data();
  const Matrix raw(
      n_bins, width,
      context.SumOverRows(
          rows.size(), int64_t{n_bins} * width,
          [&](RowRange range, std::span<double> chunk) {
            WithDimension(frame.columns(), [&](auto d) {
              const double factor = frame.weight_factor;
              for (int64_t i = range.begin; i < range.end; ++i) {
                const double w = rows.weight(i, weighting) * factor;
                if (w == 0) continue;
                const double* score = rows.row(i).data();
                double* __restrict bin =
                    chunk.data() + labels[i] * (Cells::kPoint + d);
                bin[Cells::kCount] += 1;
                bin[Cells::kWeight] += w;
                for (int j = 0; j < d; ++j) {
                  bin[Cells::kPoint + j] += w * (score[j] - anchor[j]);
                }
              }
            });
          }));
  Cells cells(n_bins, frame.rank());
  for (int b = 0; b < n_bins; ++b) {
    std::copy_n(raw.row(b).begin(), Cells::kPoint, cells.sums.row(b).begin());
    for (int k = 0; k < frame.rank(); ++k) {
      cells.sums(b, Cells::kPoint + k) =
          Dot(frame.map.row(k), raw.row(b).subspan(Cells::kPoint));
    }
  }
  return cells;
}

AffineRule NearestMeanRule(const Matrix& means, const Matrix& metric) {
  AffineRule rule{std::vector<double>(means.columns()), Product(means, metric),
                  std::vector<double>(means.rows())};
  for (int b = 0; b < means.rows(); ++b) {
    rule.offsets[b] = Dot(rule.slopes.row(b), means.row(b));
  }
  for (double& slope : rule.slopes.values()) slope *= -2;
  return rule;
}

}  // namespace scorequant
