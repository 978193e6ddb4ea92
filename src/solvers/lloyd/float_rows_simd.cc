#include "solvers/lloyd/float_rows_simd.h"

#include <algorithm>
#include <array>

#include "base/simd_dispatch.h"
#include "base/simd_vectors.h"
#include "numerics/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/lloyd/float_rows_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kMostLanes<float>>;

HWY_INLINE int Lanes() { return static_cast<int>(hn::Lanes(Tag())); }

void Distances(const FloatRows& rows, RowRange range, const float* point,
               bool keep_least, float* distances, double* tile_sums) {
  const float* weights = rows.column(rows.rank());
  for (int64_t tile = range.begin; tile < range.end;
       tile += FloatRows::kTileRows) {
    auto sum = hn::Zero(Tag());
    for (int64_t i = tile; i < tile + FloatRows::kTileRows; i += Lanes()) {
      auto distance = hn::Zero(Tag());
      for (int j = 0; j < rows.rank(); ++j) {
        const auto step = hn::Sub(hn::Load(Tag(), rows.column(j) + i),
                                  hn::Set(Tag(), point[j]));
        distance = hn::MulAdd(step, step, distance);
      }
      if (keep_least)
        distance = hn::Min(hn::Load(Tag(), distances + i), distance);
      hn::Store(distance, Tag(), distances + i);
      sum = hn::MulAdd(distance, hn::Load(Tag(), weights + i), sum);
    }
    if (tile_sums != nullptr)
      *tile_sums++ = hn::GetLane(hn::SumOfLanes(Tag(), sum));
  }
}

int64_t Count(std::span<const float> keys, float threshold) {
  int32_t count = 0;
  for (const float key : keys) count += key < threshold ? 1 : 0;
  return count;
}

void Copy(std::span<const float> keys, float threshold, const void* values,
          void* kept) {
  // A vector is stored whole, and `kept` has no room for that.
  std::array<float, kChunkRows + kMostLanes<float>> packed;
  size_t count = 0;
  for (size_t i = 0; i < keys.size(); i += Lanes()) {
    auto under =
        hn::Lt(hn::Load(Tag(), keys.data() + i), hn::Set(Tag(), threshold));
    if (keys.size() - i < kMostLanes<float>) {
      under = hn::And(under, hn::FirstN(Tag(), keys.size() - i));
    }
    const float* own = static_cast<const float*>(values) + i;
    __builtin_prefetch(own + std::min<size_t>(512, keys.size() - i));
    const auto all = hn::Load(Tag(), own);

    hn::StoreU(hn::Compress(all, under), Tag(), &packed[count]);
    count += hn::CountTrue(Tag(), under);
  }
  std::copy_n(reinterpret_cast<const char*>(packed.data()),
              count * sizeof(float), static_cast<char*>(kept));
}

void Uniforms(uint64_t stream, int64_t first, std::span<double> uniforms) {
  for (double& uniform : uniforms) uniform = ToUniform(Hash(stream, first++));
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(Distances);
HWY_EXPORT(Count);
HWY_EXPORT(Copy);
HWY_EXPORT(Uniforms);

void MeasureDistances(const FloatRows& rows, RowRange range, const float* point,
                      bool keep_least, float* distances, double* tile_sums) {
  SCOREQUANT_DISPATCH(Distances)
  (rows, range, point, keep_least, distances, tile_sums);
}

int64_t CountUnder(std::span<const float> keys, float threshold) {
  return HWY_DYNAMIC_DISPATCH(Count)(keys, threshold);
}

void CopyUnder(std::span<const float> keys, float threshold, const void* values,
               void* kept) {
  HWY_DYNAMIC_DISPATCH(Copy)(keys, threshold, values, kept);
}

void DrawUniforms(uint64_t stream, int64_t first, std::span<double> uniforms) {
  HWY_DYNAMIC_DISPATCH(Uniforms)(stream, first, uniforms);
}

}  // namespace scorequant
#endif
