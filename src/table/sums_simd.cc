#include "table/passes_simd.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <type_traits>

#include "base/buffer.h"
#include "base/simd_dispatch.h"
#include "base/simd_vectors.h"

#include "numerics/dimension.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/sums_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// With few columns a vector runs across the rows of a block, and with many
// along one row. The compiler vectorizes the plain loops for each target.

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Not a power of two, which would put the columns in the same cache sets.
constexpr int kBlock = 96;

struct alignas(64) Column : std::array<double, kBlock> {};

// A sum in eight parts, however long the vectors are.
class LaneSum {
 public:
  HWY_INLINE void Add(const Column& a) {
    AddAll([&](int i) HWY_ATTR { return hn::Load(Tag(), &a[i]); });
  }
  HWY_INLINE void AddProducts(const Column& a, const Column& b) {
    AddAll([&](int i) HWY_ATTR {
      return hn::Mul(hn::Load(Tag(), &a[i]), hn::Load(Tag(), &b[i]));
    });
  }
  double total() const {
    return std::accumulate(parts_.begin(), parts_.end(), 0.0);
  }

 private:
  static constexpr int kParts = 8;
  using Tag = hn::CappedTag<double, kParts>;

  HWY_INLINE void AddAll(const auto& term) {
    for (int k = 0; k < kParts; k += static_cast<int>(hn::Lanes(Tag()))) {
      auto sum = hn::Load(Tag(), &parts_[k]);
      for (int i = k; i < kBlock; i += 4 * kParts) {
        sum = hn::Add(
            sum, hn::Add(hn::Add(term(i), term(i + kParts)),
                         hn::Add(term(i + 2 * kParts), term(i + 3 * kParts))));
      }
      hn::Store(sum, Tag(), &parts_[k]);
    }
  }

  alignas(64) std::array<double, kParts> parts_{};
};

// Some rows of a chunk, filled up with rows that do not count.
struct Block {
  HWY_INLINE Block(const ChunkRows& rows, int64_t first, bool squared = false)
      : size(static_cast<int>(
            std::min<int64_t>(kBlock, rows.range.end - first))),
        scores(rows.scores + first * rows.columns),
        labels(rows.labels == nullptr ? nullptr : rows.labels + first),
        first_label(rows.first_label) {
    RowWeights weights = rows.weights;
    const double* given = weights.raw + first * weights.stride;
    if (weights.stride == 1 && size == kBlock) {
      std::memcpy(raw.data(), given, sizeof raw);
    } else {
      for (int i = 0; i < size; ++i) raw[i] = given[i * weights.stride];
      std::fill(raw.begin() + size, raw.end(), 0);
    }
    weights.raw = raw.data();
    weights.stride = 1;
    for (int i = 0; i < kBlock; ++i) w[i] = weights[i];
    if (!squared) return;
    for (double& weight : w) weight = weights.Squared(weight);
  }

  HWY_INLINE int64_t BinOf(int i) const {
    return labels == nullptr ? 0 : labels[i] - first_label;
  }

  // The value if the row counts, and else 0, even in place of an overflow.
  HWY_INLINE double IfCounts(int i, double value) const {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(value) &
                                 -static_cast<uint64_t>(raw[i] != 0));
  }

  Column raw;
  Column w;
  int size;
  const double* scores;
  const int32_t* labels;
  int32_t first_label;
};

// Adds a block's terms to the sums of their bins. Without labels they are added
// to `whole`.
template <int kSums>
HWY_INLINE void AddToBins(const Block& block, const Column (&terms)[kSums],
                          LaneSum (&whole)[kSums], double* HWY_RESTRICT sums) {
  if (block.labels == nullptr) {
    for (int k = 0; k < kSums; ++k) whole[k].Add(terms[k]);
    return;
  }
  for (int i = 0; i < block.size; ++i) {
    double* bin = sums + block.BinOf(i) * kSums;
    for (int k = 0; k < kSums; ++k) bin[k] += terms[k][i];
  }
}

void Weights(const ChunkRows& rows, double* sums) {
  LaneSum whole[WeightSums::kWidth];
  const RowWeights weights = rows.weights;
  for (int64_t first = rows.range.begin; first < rows.range.end;
       first += kBlock) {
    const Block block(rows, first);
    Column terms[WeightSums::kWidth];
    for (int i = 0; i < kBlock; ++i) {
      terms[WeightSums::kCount][i] = block.IfCounts(i, 1);
      terms[WeightSums::kWeight][i] = block.w[i];
      terms[WeightSums::kAbsolute][i] = std::abs(block.w[i]);
      terms[WeightSums::kSquared][i] = weights.Squared(block.w[i]);
    }
    AddToBins(block, terms, whole, sums);
  }
  for (const LaneSum& sum : whole) *sums++ += sum.total();
}

template <int kColumns>
void NarrowMoments(const ChunkRows& rows, const MomentSums& sums) {
  std::array<double, kColumns> scale;
  std::copy_n(sums.scale, kColumns, scale.begin());
  double origins[kBlock][kColumns];  // By row.
  for (double* origin : origins) std::copy_n(sums.origins, kColumns, origin);
  LaneSum whole[kColumns];
  LaneSum products[kColumns][kColumns];
  for (int64_t first = rows.range.begin; first < rows.range.end;
       first += kBlock) {
    const Block block(rows, first, sums.of_squared_weights);
    rows.FetchAfter(first, kBlock);
    for (int i = 0; sums.origin_stride != 0 && i < block.size; ++i) {
      std::memcpy(origins[i], sums.origins + block.BinOf(i) * kColumns,
                  sizeof origins[i]);
    }
    Column r[kColumns];
    for (int i = 0; i < block.size; ++i) {
      for (int j = 0; j < kColumns; ++j) {
        r[j][i] = block.IfCounts(
            i, block.scores[i * kColumns + j] * scale[j] - origins[i][j]);
      }
    }
    Column weighted[kColumns];
    for (int j = 0; j < kColumns; ++j) {
      std::fill(r[j].begin() + block.size, r[j].end(), 0);
      for (int i = 0; i < kBlock; ++i) weighted[j][i] = block.w[i] * r[j][i];
      for (int k = 0; k <= j && !sums.second.empty(); ++k) {
        products[j][k].AddProducts(weighted[j], r[k]);
      }
    }
    AddToBins(block, weighted, whole, sums.first);
  }
  for (int j = 0; j < kColumns; ++j) sums.first[j] += whole[j].total();
  for (int j = 0; j < kColumns && !sums.second.empty(); ++j) {
    for (int k = 0; k < kColumns; ++k) {
      sums.second[j * kColumns + k] +=
          products[std::max(j, k)][std::min(j, k)].total();
    }
  }
}

HWY_INLINE void AddRow(int d, double w, const double* HWY_RESTRICT scores,
                       const double* HWY_RESTRICT scale,
                       const double* HWY_RESTRICT origin,
                       double* HWY_RESTRICT r, double* HWY_RESTRICT weighted,
                       double* HWY_RESTRICT first) {
  const auto add = [&](auto tag, int& j) HWY_ATTR {
    for (const int lanes = hn::Lanes(tag); j + lanes <= d; j += lanes) {
      const auto residual = hn::Sub(
          hn::Mul(hn::LoadU(tag, scores + j), hn::LoadU(tag, scale + j)),
          hn::LoadU(tag, origin + j));
      const auto term = hn::Mul(hn::Set(tag, w), residual);
      hn::StoreU(residual, tag, r + j);
      hn::StoreU(term, tag, weighted + j);
      hn::StoreU(hn::Add(hn::LoadU(tag, first + j), term), tag, first + j);
    }
  };
  int j = 0;
  add(hn::CappedTag<double, 8>(), j);
  add(hn::CappedTag<double, 2>(), j);
  add(hn::CappedTag<double, 1>(), j);
}

// Adds a' b to the tiles of `sums` that touch its lower triangle. The BLAS has
// no call for that, and would take twice the work. All have rows of `width`
// values.
void AddLowerProducts(const double* a, const double* b, int rows, int d,
                      int width, double* sums) {
  using Tag = hn::CappedTag<double, kMostLanes<double>>;
  using Vector = hn::Vec<Tag>;
  const int lanes = static_cast<int>(hn::Lanes(Tag()));
  for (int j = 0; j < d; j += 4) {
    for (int k = 0; k < j + 4; k += 2 * lanes) {
      const auto place = [&](int t) HWY_ATTR {
        return sums + (j + t / 2) * width + k + t % 2 * lanes;
      };
      SCOREQUANT_VECTORS(Vector, tile, 8);
      for (int t = 0; t < 8; ++t) tile[t] = hn::Load(Tag(), place(t));
      for (int at = 0; at < rows * width; at += width) {
        for (int t = 0; t < 8; ++t) {
          tile[t] =
              hn::MulAdd(hn::Set(Tag(), a[at + j + t / 2]),
                         hn::Load(Tag(), b + at + k + t % 2 * lanes), tile[t]);
        }
      }
      for (int t = 0; t < 8; ++t) hn::Store(tile[t], Tag(), place(t));
    }
  }
}

void WideMoments(const ChunkRows& rows, const MomentSums& sums) {
  const int d = rows.columns;
  const int width = 16 * static_cast<int>(ChunkCount(d, 16));
  const bool second = !sums.second.empty();
  const int held_rows = second ? kBlock : 1;
  Buffer<double> scratch((2 * held_rows + (second ? width : 0)) * width);
  std::ranges::fill(scratch.span(), 0.0);
  double* plain = scratch.data();
  double* weighted = plain + held_rows * width;
  double* lower = weighted + held_rows * width;
  for (int64_t first = rows.range.begin; first < rows.range.end;
       first += kBlock) {
    const Block block(rows, first, sums.of_squared_weights);
    int held = 0;
    for (int i = 0; i < block.size; ++i) {
      if (block.raw[i] == 0) continue;
      rows.FetchAfter(first + i, 1);
      const int64_t bin = block.BinOf(i);

      AddRow(d, block.w[i], block.scores + i * d, sums.scale,
             sums.origins + bin * sums.origin_stride, plain + held * width,
             weighted + held * width, sums.first + bin * d);
      held += second ? 1 : 0;
    }
    if (second) AddLowerProducts(weighted, plain, held, d, width, lower);
  }
  for (int j = 0; second && j < d; ++j) {
    for (int k = 0; k < d; ++k) {
      sums.second[j * d + k] += lower[std::max(j, k) * width + std::min(j, k)];
    }
  }
}

void Moments(const ChunkRows& rows, const MomentSums& sums) {
  WithDimension(rows.columns, [&](auto d) HWY_ATTR {
    if constexpr (std::is_same_v<decltype(d), int>) {
      WideMoments(rows, sums);
    } else {
      NarrowMoments<decltype(d)::value>(rows, sums);
    }
  });
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(Weights);
HWY_EXPORT(Moments);

void AddWeights(const ChunkRows& rows, double* sums) {
  HWY_DYNAMIC_DISPATCH(Weights)(rows, sums);
}

void AddMoments(const ChunkRows& rows, const MomentSums& sums) {
  SCOREQUANT_DISPATCH(Moments)(rows, sums);
}

}  // namespace scorequant
#endif
