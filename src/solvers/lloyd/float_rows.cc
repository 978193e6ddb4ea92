#include "solvers/lloyd/float_rows.h"

#include <array>
#include <numeric>

#include "solvers/common/block_simd.h"

#include "solvers/lloyd/float_rows_simd.h"

namespace scorequant {
namespace {

// Lighter rows may lie too far out for a float, so Lloyd steps ignore them.
constexpr double kLeastWeight = 1e-30;

}  // namespace

void FloatRows::Resize(int64_t size, int rank) {
  size_ = size;
  rank_ = rank;
  // An odd number of tiles keeps the columns in different cache sets.
  stride_ = padded_size() | kTileRows;
  values_.Reserve(stride_ * (rank + 1));
  for (int j = 0; j <= rank; ++j) {
    std::fill(column(j) + size, column(j) + padded_size(), 0.0F);
  }
}

void Selection::Select(Context& context, const FloatRows& parent,
                       const float* keys, float threshold,
                       const int32_t* parent_labels) {
  const auto keys_of = [&](RowRange range) {
    return std::span(keys + range.begin, range.size());
  };
  starts.assign(ChunkCount(parent.size()) + 1, 0);
  context.ForEachChunk(parent.size(), [&](RowRange range, int) {
    starts[range.begin / kChunkRows + 1] =
        CountUnder(keys_of(range), threshold);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  rows.Resize(starts.back(), parent.rank());
  rows.compact = parent.compact;
  if (parent_labels != nullptr) {
    sources.Reserve(rows.size());
    labels.Reserve(rows.padded_size());
    std::fill(labels.data() + rows.size(), labels.data() + rows.padded_size(),
              0);
  }
  alignas(64) static constexpr auto kPlaces = [] {
    std::array<int32_t, kChunkRows> places{};
    std::iota(places.begin(), places.end(), 0);
    return places;
  }();
  context.ForEachChunk(parent.size(), [&](RowRange range, int) {
    const auto copy = [&](const auto* from, auto* to) {
      CopyUnder(keys_of(range), threshold, from,
                to + starts[range.begin / kChunkRows]);
    };
    for (int j = 0; j <= parent.rank(); ++j) {
      copy(parent.column(j) + range.begin, rows.column(j));
    }
    if (parent_labels == nullptr) return;
    copy(parent_labels + range.begin, labels.data());
    copy(kPlaces.data(), sources.data());
  });
}

void Selection::ReturnLabels(Context& context, int32_t* parent_labels) const {
  context.ForEach(std::ssize(starts) - 1, [&](int64_t chunk, int) {
    int32_t* own = parent_labels + chunk * kChunkRows;
    for (int64_t i = starts[chunk]; i < starts[chunk + 1]; ++i) {
      own[sources[i]] = labels[i];
    }
  });
}

FloatRows MakeFloatRows(Context& context, const WorkRows& rows,
                        const WhitenedBasis& basis) {
  constexpr int64_t kBlock = BlockMapper::kBlockRows;
  const int rank = basis.rank();
  FloatRows whitened;
  whitened.Resize(rows.size(), rank);
  context.ForEachChunk(rows.size(), [&](RowRange chunk, int) {
    BlockMapper mapper(basis.anchor, basis.map);
    const RowWeights weights = rows.weights();
    const double factor = basis.weight_factor;
    float* float_weights = whitened.column(rank);

    for (int64_t begin = chunk.begin; begin < chunk.end; begin += kBlock) {
      const RowRange block{begin, std::min(chunk.end, begin + kBlock)};
      const double* mapped = mapper.Map(rows.scores(), block);
      for (int j = 0; j < rank; ++j) {
        std::copy_n(mapped + j * kBlock, block.size(),
                    whitened.column(j) + begin);
      }
      for (int64_t i = begin; i < block.end; ++i) {
        const double w = weights[i] * factor;
        float_weights[i] = static_cast<float>(w);
        if (w >= kLeastWeight) continue;
        for (int j = 0; j <= rank; ++j) whitened.column(j)[i] = 0;
      }
    }
  });
  return whitened;
}

FloatRows GatherFloatRows(Context& context, const FloatRows& rows) {
  FloatRows all;
  all.Resize(context.ranks().Total(rows.size()), rows.rank());
  for (int j = 0; j <= rows.rank(); ++j) {
    std::ranges::copy(context.ranks().Gather<float>(
                          {rows.column(j), static_cast<size_t>(rows.size())}),
                      all.column(j));
  }
  return all;
}

}  // namespace scorequant
