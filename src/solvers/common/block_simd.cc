#include "solvers/common/block_simd.h"

#include "base/simd_dispatch.h"
#include "base/simd_vectors.h"
#include "rule/predict_simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/common/block_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void MapColumns(const Matrix& map, const double* HWY_RESTRICT columns,
                int64_t count, double* HWY_RESTRICT mapped) {
  constexpr int kBlock = BlockMapper::kBlockRows;
  constexpr int kVectors = 4;
  const hn::CappedTag<double, kMostLanes<double>> tag;
  const int lanes = static_cast<int>(hn::Lanes(tag));
  for (int i = 0; i < count; i += kVectors * lanes) {
    SCOREQUANT_VECTORS(hn::Vec<decltype(tag)>, norm, kVectors);
    // NOLINTNEXTLINE(modernize-loop-convert): with SVE it is not an array.
    for (int v = 0; v < kVectors; ++v) norm[v] = hn::Zero(tag);
    for (int k = 0; k < map.rows(); ++k) {
      SCOREQUANT_VECTORS(hn::Vec<decltype(tag)>, z, kVectors);
      // NOLINTNEXTLINE(modernize-loop-convert): with SVE it is not an array.
      for (int v = 0; v < kVectors; ++v) z[v] = hn::Zero(tag);
      for (int j = 0; j < map.columns(); ++j) {
        const auto factor = hn::Set(tag, map(k, j));
        for (int v = 0; v < kVectors; ++v) {
          z[v] = hn::MulAdd(factor,
                            hn::Load(tag, columns + j * kBlock + i + v * lanes),
                            z[v]);
        }
      }
      for (int v = 0; v < kVectors; ++v) {
        hn::Store(z[v], tag, mapped + k * kBlock + i + v * lanes);
        norm[v] = hn::MulAdd(z[v], z[v], norm[v]);
      }
    }
    for (int v = 0; v < kVectors; ++v) {
      hn::Store(norm[v], tag, mapped + map.rows() * kBlock + i + v * lanes);
    }
  }
}

// sums[j] = the sum of term(x[k], matrix(k, j)) over the first depth(j) values
// of k. Each step of a sum waits for the last, so several go side by side.
template <int kVectors>
HWY_INLINE void SumColumns(auto tag, const double* x, const Matrix& matrix,
                           int& j, const auto& depth, const auto& term,
                           double* sums) {
  const int lanes = static_cast<int>(hn::Lanes(tag));
  for (; j + kVectors * lanes <= matrix.columns(); j += kVectors * lanes) {
    SCOREQUANT_VECTORS(hn::Vec<decltype(tag)>, sum, kVectors);
    for (int v = 0; v < kVectors; ++v) sum[v] = hn::Zero(tag);
    for (int k = 0; k < depth(j + kVectors * lanes); ++k) {
      const double* row = matrix.row(k).data() + j;
      for (int v = 0; v < kVectors; ++v) {
        sum[v] = hn::Add(
            sum[v], term(hn::Set(tag, x[k]), hn::LoadU(tag, row + v * lanes)));
      }
    }
    for (int v = 0; v < kVectors; ++v)
      hn::StoreU(sum[v], tag, sums + j + v * lanes);
  }
}

HWY_INLINE void SumAllColumns(const double* x, const Matrix& matrix,
                              const auto& depth, const auto& term,
                              double* sums) {
  int j = 0;
  SumColumns<2>(hn::ScalableTag<double>(), x, matrix, j, depth, term, sums);
  SumColumns<1>(hn::ScalableTag<double>(), x, matrix, j, depth, term, sums);
  SumColumns<1>(hn::CappedTag<double, 1>(), x, matrix, j, depth, term, sums);
}

void TimesUpper(const double* x, const Matrix& upper, double* z) {
  SumAllColumns(
      x, upper, [](int end) { return end; },
      [](auto a, auto b) HWY_ATTR { return hn::Mul(a, b); }, z);
}

void ToColumns(const double* x, const Matrix& points, double* distances) {
  SumAllColumns(
      x, points, [&](int) { return points.rows(); },
      [](auto a, auto b)
          HWY_ATTR { return hn::Mul(hn::Sub(a, b), hn::Sub(a, b)); },
      distances);
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(MapColumns);
HWY_EXPORT(TimesUpper);
HWY_EXPORT(ToColumns);

void MultiplyUpper(std::span<const double> x, const Matrix& upper,
                   std::span<double> z) {
  HWY_DYNAMIC_DISPATCH(TimesUpper)(x.data(), upper, z.data());
}

void SquaredDistances(std::span<const double> x, const Matrix& points,
                      std::span<double> distances) {
  HWY_DYNAMIC_DISPATCH(ToColumns)(x.data(), points, distances.data());
}

const double* BlockMapper::Map(Strided<const double> scores, RowRange block) {
  LoadRuleBlock(RowsOf(scores, block), anchor_.data(), kInfinity,
                shifted_.data());
  SCOREQUANT_DISPATCH(MapColumns)
  (map_, shifted_.data(), block.size(), mapped_.data());
  return mapped_.data();
}

}  // namespace scorequant
#endif
