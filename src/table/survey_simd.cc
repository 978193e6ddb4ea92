#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <vector>

#include "numerics/dimension.h"
#include "table/passes_simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/survey_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These are plain loops, which the compiler vectorizes for each target.

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

void Hashes(const ChunkRows& rows, uint64_t* HWY_RESTRICT hashes) {
  WithDimension(rows.columns, [&](auto d) HWY_ATTR {
    const int64_t count = rows.range.size();
    const double* HWY_RESTRICT scores = rows.scores + rows.range.begin * d;
    int64_t i = 0;
    // A long row's hash is a chain of products, so several go side by side.
    for (; std::is_same_v<decltype(d), int> && i + 4 <= count; i += 4) {
      rows.FetchAfter(rows.range.begin + i, 4);
      std::array<RowHasher, 4> abreast;

      for (int j = 0; j < d; ++j) {
        for (int k = 0; k < 4; ++k) abreast[k].Add(scores[(i + k) * d + j]);
      }
      for (int k = 0; k < 4; ++k) hashes[i + k] = abreast[k].hash();
    }
    for (; i < count; ++i) {
      RowHasher hasher;
      for (int j = 0; j < d; ++j) hasher.Add(scores[i * d + j]);
      hashes[i] = hasher.hash();
    }
  });
}

// Magnitudes are ordered as their bits are, with infinity and NaN on top.
bool Largest(const ChunkRows& rows, double* largest) {
  const auto bits = [](double x) HWY_ATTR {
    return std::bit_cast<int64_t>(x) & INT64_MAX;
  };
  constexpr int64_t kBlock = 96;
  const int d = rows.columns;
  // For each place in a block, and then for the rows that do not count.
  const int places = d * std::min(kBlock, rows.range.size());
  std::vector<int64_t> most(places + d);
  const auto raise = [&](int64_t* HWY_RESTRICT own,
                         const double* HWY_RESTRICT scores, int count)
                         HWY_ATTR {
                           for (int k = 0; k < count; ++k)
                             own[k] = std::max(own[k], bits(scores[k]));
                         };
  const RowWeights weights = rows.weights;
  for (int64_t first = rows.range.begin; first < rows.range.end;
       first += kBlock) {
    const int64_t end = std::min(first + kBlock, rows.range.end);
    int64_t counting = 0;
    for (int64_t i = first; i < end; ++i) {
      counting += bits(weights.raw[i * weights.stride]) != 0 ? 1 : 0;
    }
    if (counting == end - first) {
      raise(most.data(), rows.scores + first * d, counting * d);
      continue;
    }
    for (int64_t i = first; i < end; ++i) {
      raise(&most[weights.Counts(i) ? 0 : places], rows.scores + i * d, d);
    }
  }
  for (int at = 0; at < places; at += d) {
    for (int j = 0; j < d; ++j) {
      largest[j] = std::max(largest[j], std::bit_cast<double>(most[at + j]));
    }
  }
  return std::ranges::max(most) < bits(kInfinity);
}

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(Hashes);
HWY_EXPORT(Largest);

void HashRows(const ChunkRows& rows, uint64_t* hashes) {
  HWY_DYNAMIC_DISPATCH(Hashes)(rows, hashes);
}

bool FindLargest(const ChunkRows& rows, double* largest) {
  return HWY_DYNAMIC_DISPATCH(Largest)(rows, largest);
}

}  // namespace scorequant
#endif
