#include "solvers/lloyd/float_rows_simd.h"

#include <bit>

#include "base/simd_dispatch.h"
#include "base/simd_vectors.h"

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

void ListKeys(const float* keys, RowRange range, float threshold,
              int32_t* places) {
  const auto limit = hn::Set(Tag(), threshold);
  for (int64_t tile = range.begin; tile < range.end;
       tile += FloatRows::kTileRows) {
    uint64_t under = 0;
    for (int lane = 0; lane < FloatRows::kTileRows; lane += Lanes()) {
      uint64_t bits = 0;
      hn::StoreMaskBits(Tag(),
                        hn::Lt(hn::Load(Tag(), keys + tile + lane), limit),
                        reinterpret_cast<uint8_t*>(&bits));
      under |= bits << lane;
    }
    if (range.end - tile < FloatRows::kTileRows) {
      under &= (uint64_t{1} << (range.end - tile)) - 1;
    }
    for (; under != 0; under &= under - 1) {
      *places++ =
          static_cast<int32_t>(tile - range.begin) + std::countr_zero(under);
    }
  }
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(Distances);
HWY_EXPORT(ListKeys);

void MeasureDistances(const FloatRows& rows, RowRange range, const float* point,
                      bool keep_least, float* distances, double* tile_sums) {
  SCOREQUANT_DISPATCH(Distances)
  (rows, range, point, keep_least, distances, tile_sums);
}

void ListUnder(const float* keys, RowRange range, float threshold,
               int32_t* places) {
  SCOREQUANT_DISPATCH(ListKeys)(keys, range, threshold, places);
}

}  // namespace scorequant
#endif
