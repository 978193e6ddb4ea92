#include "solvers/lloyd/assign_simd.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/simd_dispatch.h"
#include "base/simd_vectors.h"
#include "numerics/dimension.h"
#include "solvers/lloyd/shortlist_simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/lloyd/assign_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kMostLanes<float>>;
using IntTag = hn::RebindToSigned<Tag>;
using Vector = hn::Vec<Tag>;
constexpr int kGroup = PackedRule::kGroup;
constexpr float kLargest = std::numeric_limits<float>::max();

// As many vectors of rows as the registers hold beside a group of bins.
constexpr int kVectors = HWY_TARGET <= HWY_AVX3 ? 4 : 2;

HWY_INLINE int Lanes() { return static_cast<int>(hn::Lanes(Tag())); }
HWY_INLINE int Step() { return kVectors * Lanes(); }

// The processor does not follow a stream for each column, so a scan asks for
// rows this far ahead, a few columns with each group of bins.
constexpr int kRowsAhead = 256;

HWY_INLINE void FetchStep(const auto* values) {
  constexpr int kPerCacheLine = 64 / sizeof *values;
  for (int k = 0; k < Step(); k += kPerCacheLine)
    __builtin_prefetch(values + k);
}

HWY_INLINE void ScoreGroup(const float* HWY_RESTRICT x, int64_t stride,
                           int rank, const float* HWY_RESTRICT group, auto& t) {
  const auto add_column = [&](bool first) HWY_ATTR {
    SCOREQUANT_VECTORS(Vector, column, kVectors);
    for (int v = 0; v < kVectors; ++v)
      column[v] = hn::Load(Tag(), x + v * Lanes());
    for (int b = 0; b < kGroup; ++b) {
      const Vector slope = hn::Set(Tag(), group[kGroup + b]);
      for (int v = 0; v < kVectors; ++v) {
        Vector& sum = t[b * kVectors + v];
        sum = hn::MulAdd(slope, column[v],
                         first ? hn::Set(Tag(), group[b]) : sum);
      }
    }
    x += stride;
    group += kGroup;
  };
  add_column(true);
  for (int j = 1; j < rank; ++j) add_column(false);
}

// On AVX2 a subtraction, unlike a comparison, leaves the FMA units free.
// Highway 1.0.3 gets IfNegativeThenElse wrong on SSSE3.
HWY_INLINE Vector IfLess(Vector a, Vector b, Vector yes, Vector no) {
#if HWY_TARGET == HWY_AVX2
  return hn::IfNegativeThenElse(hn::Sub(a, b), yes, no);
#else
  return hn::IfThenElse(hn::Lt(a, b), yes, no);
#endif
}

HWY_INLINE Vector Lever(const FloatRows& rows, int64_t i, float leverage) {
  Vector norm = hn::Zero(Tag());
  for (int j = 0; j < rows.rank(); ++j) {
    const Vector x = hn::Load(Tag(), rows.column(j) + i);
    norm = hn::MulAdd(x, x, norm);
  }
  return hn::Sqrt(
      hn::MulAdd(norm, hn::Set(Tag(), leverage), hn::Set(Tag(), 1.0F)));
}

HWY_INLINE void MoveRow(const FloatRows& rows, auto rank, int64_t i, int from,
                        int to, double* changes) {
  const double w = rows.weight(i);
  const float* x = rows.column(0) + i;
  const auto add = [&](int bin, double sign) HWY_ATTR {
    double* HWY_RESTRICT sums = changes + bin * (WhitenedSums::kPoint + rank);
    sums[WhitenedSums::kCount] += sign;
    sums[WhitenedSums::kWeight] += sign * w;
    for (int j = 0; j < rank; ++j) {
      sums[WhitenedSums::kPoint + j] += sign * w * x[j * rows.stride()];
    }
  };
  add(to, 1);
  if (from != kNoBin) add(from, -1);
}

template <bool kMargins, bool kRepels>
int64_t AssignTiles(const FloatRows& rows, const PackedRule& rule,
                    RowRange range, int32_t* labels, float* margins,
                    double* changes) {
  const int rank = rows.rank();
  const int64_t stride = rows.stride();
  const float* numbers = rule.numbers.data();
  const int64_t last_step = rows.padded_size() - Step();
  const int64_t fetches = ChunkCount(rank + 1, ChunkCount(rule.n_bins, kGroup));
  int64_t moved = 0;
  for (int64_t i = range.begin; i < range.end; i += Step()) {
    const int64_t ahead = std::min(i + kRowsAhead, last_step);
    FetchStep(labels + ahead);
    if (kMargins) FetchStep(margins + ahead);
    int fetched = 0;
    SCOREQUANT_VECTORS(Vector, best, kVectors);
    SCOREQUANT_VECTORS(Vector, second, kVectors);
    SCOREQUANT_VECTORS(Vector, winners, kVectors);
    SCOREQUANT_VECTORS(Vector, own, kVectors);
    SCOREQUANT_VECTORS(Vector, push, kVectors);
    for (int v = 0; v < kVectors; ++v) {
      best[v] = second[v] = hn::Set(Tag(), kLargest);
      winners[v] = hn::Zero(Tag());
      if constexpr (kRepels) {
        const auto bins = hn::Load(IntTag(), labels + i + v * Lanes());
        own[v] = hn::ConvertTo(Tag(), bins);
        push[v] = hn::Mul(hn::Load(Tag(), rows.column(rank) + i + v * Lanes()),
                          hn::GatherIndex(Tag(), rule.repulsion.data(),
                                          hn::Max(bins, hn::Zero(IntTag()))));
      }
    }
    const float* group = rule.values.data();
    for (int first = 0; first < rule.n_bins;
         first += kGroup, group += kGroup * (rank + 1)) {
      for (int k = 0; k < fetches && fetched <= rank; ++k) {
        FetchStep(rows.column(fetched++) + ahead);
      }
      SCOREQUANT_VECTORS(Vector, t, kGroup * kVectors);
      ScoreGroup(rows.column(0) + i, stride, rank, group, t);
      for (int b = 0; b < kGroup; ++b) {
        const Vector bin = hn::Set(Tag(), numbers[first + b]);
        for (int v = 0; v < kVectors; ++v) {
          Vector term = t[b * kVectors + v];
          if constexpr (kRepels) {
            term =
                hn::Add(term, hn::IfThenElseZero(hn::Eq(own[v], bin), push[v]));
          }
          if (kMargins) second[v] = hn::Min(second[v], hn::Max(term, best[v]));
          winners[v] = IfLess(term, best[v], bin, winners[v]);
          best[v] = hn::Min(best[v], term);
        }
      }
    }

    uint64_t changed = 0;
    HWY_ALIGN int32_t old_bins[kVectors * hn::MaxLanes(Tag())];
    for (int v = 0; v < kVectors; ++v) {
      const int64_t at = i + v * Lanes();
      const auto old = hn::Load(IntTag(), labels + at);
      const auto bins = hn::NearestInt(winners[v]);
      uint64_t bits = 0;
      hn::StoreMaskBits(IntTag(), hn::Ne(old, bins),
                        reinterpret_cast<uint8_t*>(&bits));
      changed |= bits << (v * Lanes());
      hn::Store(old, IntTag(), old_bins + v * Lanes());
      hn::Store(bins, IntTag(), labels + at);
      if (kMargins) {
        const Vector margin = hn::Min(hn::Sub(second[v], best[v]),
                                      hn::Set(Tag(), rule.largest_margin));
        hn::Store(hn::Div(margin, Lever(rows, at, rule.leverage)), Tag(),
                  margins + at);
      }
    }
    if (changed == 0) continue;
    WithDimension(rank, [&](auto d) HWY_ATTR {
      for (; changed != 0; changed &= changed - 1) {
        const int lane = std::countr_zero(changed);
        if (rows.weight(i + lane) == 0) continue;
        MoveRow(rows, d, i + lane, old_bins[lane], labels[i + lane], changes);
        ++moved;
      }
    });
  }
  return moved;
}

int64_t Assign(const FloatRows& rows, const PackedRule& rule, RowRange range,
               int32_t* labels, float* margins, double* changes) {
  const bool plain = rule.repulsion.empty();
  const auto assign =
      margins != nullptr
          ? (plain ? AssignTiles<true, false> : AssignTiles<true, true>)
          : (plain ? AssignTiles<false, false> : AssignTiles<false, true>);
  return assign(rows, rule, range, labels, margins, changes);
}

// `shares` holds Step() values a bin, and `sums` a vector for each bin's weight
// and for each of its columns.
void ShareTile(const FloatRows& rows, const PackedRule& rule, int64_t i,
               float sharpness, float* shares, float* sums) {
  const int rank = rows.rank();
  SCOREQUANT_VECTORS(Vector, best, kVectors);
  // NOLINTNEXTLINE(modernize-loop-convert): with SVE it is not an array.
  for (int v = 0; v < kVectors; ++v) best[v] = hn::Set(Tag(), kLargest);
  for (int first = 0; first < rule.n_bins; first += kGroup) {
    SCOREQUANT_VECTORS(Vector, t, kGroup * kVectors);
    ScoreGroup(rows.column(0) + i, rows.stride(), rank,
               rule.values.data() + first * (rank + 1), t);
    for (int b = 0; b < kGroup; ++b) {
      for (int v = 0; v < kVectors; ++v) {
        const Vector term = t[b * kVectors + v];
        best[v] = hn::Min(best[v], term);
        hn::Store(term, Tag(), shares + (first + b) * Step() + v * Lanes());
      }
    }
  }
  SCOREQUANT_VECTORS(Vector, scale, kVectors);
  for (int v = 0; v < kVectors; ++v) {
    Vector total = hn::Zero(Tag());
    for (int b = 0; b < rule.n_bins; ++b) {
      float* share = shares + b * Step() + v * Lanes();
      const Vector exponent = hn::Mul(hn::Sub(best[v], hn::Load(Tag(), share)),
                                      hn::Set(Tag(), sharpness));
      // The cut keeps slow subnormal numbers out of the sums.
      const Vector cut = hn::Set(Tag(), -20.0F);
      const Vector term = hn::IfThenElseZero(
          hn::Gt(exponent, cut), hn::Exp(Tag(), hn::Max(exponent, cut)));
      hn::Store(term, Tag(), share);
      total = hn::Add(total, term);
    }
    scale[v] =
        hn::Div(hn::Load(Tag(), rows.column(rank) + i + v * Lanes()), total);
  }
  for (int b = 0; b < rule.n_bins; ++b) {
    SCOREQUANT_VECTORS(Vector, w, kVectors);
    Vector sum = hn::Load(Tag(), sums);
    for (int v = 0; v < kVectors; ++v) {
      w[v] =
          hn::Mul(scale[v], hn::Load(Tag(), shares + b * Step() + v * Lanes()));
      sum = hn::Add(sum, w[v]);
    }
    for (int j = 0; j < rank; ++j) {
      hn::Store(sum, Tag(), sums);
      sums += Lanes();
      sum = hn::Load(Tag(), sums);
      for (int v = 0; v < kVectors; ++v) {
        sum = hn::MulAdd(
            w[v], hn::Load(Tag(), rows.column(j) + i + v * Lanes()), sum);
      }
    }
    hn::Store(sum, Tag(), sums);
    sums += Lanes();
  }
}

void Share(const FloatRows& rows, const PackedRule& rule, RowRange range,
           float sharpness, double* bins) {
  const int width = rows.rank() + 1;
  Buffer<float> shares(int64_t{rule.n_bins + kGroup} * Step());
  Buffer<float> sums(int64_t{rule.n_bins} * width * Lanes());
  std::ranges::fill(sums.span(), 0.0F);
  for (int64_t i = range.begin; i < range.end; i += Step()) {
    ShareTile(rows, rule, i, sharpness, shares.data(), sums.data());
  }
  for (int b = 0; b < rule.n_bins; ++b, bins += width + 1) {
    bins[WhitenedSums::kCount] = 1;
    for (int j = 0; j < width; ++j) {
      bins[WhitenedSums::kWeight + j] = hn::GetLane(hn::SumOfLanes(
          Tag(), hn::Load(Tag(), &sums[(int64_t{b} * width + j) * Lanes()])));
    }
  }
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(Assign);
HWY_EXPORT(Share);

PackedRule::PackedRule(const AffineRule& rule)
    : n_bins(rule.n_bins()),
      numbers(ChunkCount(n_bins, kGroup) * kGroup),
      values(numbers.size() * (rule.n_inputs() + 1)) {
  for (int b = 0; b < std::ssize(numbers); ++b) {
    numbers[b] = static_cast<float>(std::min(b, n_bins - 1));
    float* bin = &values[Place(b, rule.n_inputs())];
    if (b >= n_bins) {
      *bin = std::numeric_limits<float>::max();  // A filler, which never wins.
      continue;
    }
    *bin = static_cast<float>(rule.offsets[b]);
    for (const double slope : rule.slopes.row(b)) {
      *(bin += kGroup) = static_cast<float>(slope);
    }
  }
}

int64_t AssignRows(const FloatRows& rows, const PackedRule& rule,
                   RowRange range, int32_t* labels, float* margins,
                   double* changes) {
  const auto assign = SCOREQUANT_DISPATCH(Assign);
  if (!rows.compact) return assign(rows, rule, range, labels, margins, changes);
  // A longer tile has a longer list, but there are fewer lists to make.
  const int64_t length =
      FloatRows::kTileRows *
      std::clamp<int64_t>(rows.size() / rule.n_bins / 512, 1, 4);
  // With room to spare, the list is seldom what limits a margin.
  Shortlist shortlist(rule, rows.rank(), margins != nullptr ? 0.25F : 0);
  int64_t moved = 0;
  for (int64_t i = range.begin; i < range.end; i += length) {
    const RowRange tile{i, std::min(range.end, i + length)};
    moved +=
        assign(rows, shortlist.For(rows, tile), tile, labels, margins, changes);
  }
  return moved;
}

void ShareRows(const FloatRows& rows, const PackedRule& rule, RowRange range,
               double temperature, double* sums) {
  SCOREQUANT_DISPATCH(Share)
  (rows, rule, range, static_cast<float>(1 / temperature), sums);
}

}  // namespace scorequant
#endif
