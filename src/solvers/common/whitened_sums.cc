#include "solvers/common/whitened_sums.h"

#include <algorithm>

#include "numerics/linear_algebra.h"
#include "table/passes_simd.h"

namespace scorequant {

int WhitenedSums::EmptyBins() const {
  int count = 0;
  for (int b = 0; b < n_bins(); ++b) count += empty(b) ? 1 : 0;
  return count;
}

Matrix WhitenedSums::Means() const {
  Matrix means(n_bins(), rank());
  for (int b = 0; b < n_bins(); ++b) {
    if (empty(b)) continue;
    AddScaled(1 / weight(b), sums.row(b).subspan(kPoint), means.row(b));
  }
  return means;
}

Matrix WhitenedSums::Lost(const WhitenedBasis& basis) const {
  std::vector<double> weights(n_bins());
  for (int b = 0; b < n_bins(); ++b) weights[b] = weight(b);
  return Sum(basis.scatter, WeightedGram(Means(), weights), -1);
}

WhitenedSums SumWhitened(Context& context, const WorkRows& rows,
                         const WhitenedBasis& basis, const int32_t* labels,
                         int n_bins, Weighting weighting) {
  // The map is linear, so it is applied to the sums and not to every row.
  const int d = basis.columns();
  const int64_t scores_at = int64_t{n_bins} * WeightSums::kWidth;
  const std::vector<double> ones(d, 1);
  RowWeights weights = rows.weights(weighting);
  weights.scale *= basis.weight_factor;
  const std::vector<double> raw = context.SumOverRows(
      rows.size(), scores_at + int64_t{n_bins} * d,
      [&](RowRange range, std::span<double> sums) {
        const ChunkRows chunk{
            rows.scores().data, d, weights, range, labels, n_bins};
        AddWeights(chunk, sums.data());
        AddMoments(chunk, {ones.data(), basis.anchor.data(), &sums[scores_at]});
      });
  WhitenedSums whitened(n_bins, basis.rank());
  for (int64_t b = 0; b < n_bins; ++b) {
    const double* totals = &raw[b * WeightSums::kWidth];
    whitened.sums(b, WhitenedSums::kCount) = totals[WeightSums::kCount];
    whitened.sums(b, WhitenedSums::kWeight) = totals[WeightSums::kWeight];
    for (int k = 0; k < basis.rank(); ++k) {
      whitened.sums(b, WhitenedSums::kPoint + k) =
          Dot(basis.map.row(k), std::span(raw).subspan(scores_at + b * d, d));
    }
  }
  return whitened;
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
