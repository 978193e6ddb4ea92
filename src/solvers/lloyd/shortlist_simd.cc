#include "solvers/lloyd/shortlist_simd.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/simd_dispatch.h"
#include "base/simd_vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/lloyd/shortlist_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kMostLanes<float>>;
using Vector = hn::Vec<Tag>;
constexpr int kGroup = PackedRule::kGroup;
constexpr float kLargest = std::numeric_limits<float>::max();

HWY_INLINE int Lanes() { return static_cast<int>(hn::Lanes(Tag())); }

HWY_INLINE void MeasureBox(const FloatRows& rows, RowRange tile,
                           Shortlist& list) {
  for (int j = 0; j < rows.rank(); ++j) {
    const float* x = rows.column(j) + tile.begin;
    Vector low = hn::Load(Tag(), x);
    Vector high = low;
    for (int i = Lanes(); i < tile.size(); i += Lanes()) {
      low = hn::Min(low, hn::Load(Tag(), x + i));
      high = hn::Max(high, hn::Load(Tag(), x + i));
    }
    const float least = hn::GetLane(hn::MinOfLanes(Tag(), low));
    const float most = hn::GetLane(hn::MaxOfLanes(Tag(), high));
    list.centre[j] = (least + most) / 2;
    list.half_widths[j] = (most - least) / 2;
  }
}

// Returns the winner.
HWY_INLINE int ScoreCentre(const Shortlist& list, int rank, float* terms) {
  const float* offsets = list.by_column.data();
  Vector best = hn::Set(Tag(), kLargest);
  Vector winners = hn::Zero(Tag());
  Vector bins = hn::Iota(Tag(), 0);
  for (int b = 0; b < list.n_bins; b += Lanes()) {
    Vector t = hn::Load(Tag(), offsets + b);
    for (int j = 0; j < rank; ++j) {
      t = hn::MulAdd(hn::Load(Tag(), offsets + (j + 1) * list.stride + b),
                     hn::Set(Tag(), list.centre[j]), t);
    }
    hn::Store(t, Tag(), terms + b);
    winners = hn::IfThenElse(hn::Lt(t, best), bins, winners);
    best = hn::Min(best, t);
    bins = hn::Add(bins, hn::Set(Tag(), static_cast<float>(Lanes())));
  }
  const auto least = hn::Eq(best, hn::MinOfLanes(Tag(), best));
  return static_cast<int>(
      hn::GetLane(hn::MaxOfLanes(Tag(), hn::IfThenElseZero(least, winners))));
}

void MakeShortlist(const FloatRows& rows, RowRange tile, Shortlist& list) {
  const int rank = rows.rank();
  const float* offsets = list.by_column.data();
  float* terms = list.by_column.data() + (rank + 1) * list.stride;
  MeasureBox(rows, tile, list);
  const int leader = ScoreCentre(list, rank, terms);
  PackedRule& few = list.few;
  Vector gaps = hn::Set(Tag(), kLargest);
  int count = 0;
  for (int b = 0; b < list.n_bins; b += Lanes()) {
    Vector reach = hn::Zero(Tag());
    for (int j = 0; j < rank; ++j) {
      const float* slopes = offsets + (j + 1) * list.stride;
      const Vector tilt =
          hn::Sub(hn::Load(Tag(), slopes + b), hn::Set(Tag(), slopes[leader]));
      reach =
          hn::MulAdd(hn::Abs(tilt), hn::Set(Tag(), list.half_widths[j]), reach);
    }
    const Vector gap = hn::Sub(
        hn::Sub(hn::Load(Tag(), terms + b), hn::Set(Tag(), terms[leader])),
        reach);
    const auto out = hn::Gt(gap, hn::Mul(reach, hn::Set(Tag(), list.spare)));
    gaps = hn::IfThenElse(out, hn::Min(gaps, gap), gaps);
    if (hn::AllTrue(Tag(), out)) continue;
    uint64_t kept = 0;
    hn::StoreMaskBits(Tag(), hn::Not(out), reinterpret_cast<uint8_t*>(&kept));
    for (; kept != 0; kept &= kept - 1) {
      const int bin = b + std::countr_zero(kept);
      if (bin >= list.n_bins) break;
      float* to = &few.values[PackedRule::Place(count, rank)];
      for (int j = 0; j <= rank; ++j)
        to[j * kGroup] = offsets[j * list.stride + bin];
      few.numbers[count++] = static_cast<float>(bin);
    }
  }
  few.n_bins = count;
  few.largest_margin = hn::GetLane(hn::MinOfLanes(Tag(), gaps));
  for (; count % kGroup != 0; ++count) {
    few.values[PackedRule::Place(count, rank)] = kLargest;
  }
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(MakeShortlist);

Shortlist::Shortlist(const PackedRule& all, int rank, float spare_share)
    : n_bins(all.n_bins),
      spare(spare_share),
      stride(ChunkCount(n_bins, FloatRows::kTileRows) * FloatRows::kTileRows),
      by_column(stride * (rank + 2)),
      centre(rank),
      half_widths(rank),
      few(all) {
  std::ranges::fill(by_column.span(), 0.0F);
  std::fill_n(by_column.data(), stride, std::numeric_limits<float>::max());
  for (int b = 0; b < n_bins; ++b) {
    for (int j = 0; j <= rank; ++j) {
      by_column[j * stride + b] =
          all.values[PackedRule::Place(b, rank) + j * PackedRule::kGroup];
    }
  }
}

const PackedRule& Shortlist::For(const FloatRows& rows, RowRange tile) {
  SCOREQUANT_DISPATCH(MakeShortlist)(rows, tile, *this);
  return few;
}

}  // namespace scorequant
#endif
