#include "solvers/lloyd/coreset.h"

#include <algorithm>
#include <utility>

#include "numerics/random.h"
#include "solvers/common/block_simd.h"
#include "solvers/lloyd/float_rows_simd.h"

namespace scorequant {
namespace {

// A row is drawn if its uniform draw is below its Chance. Rows are numbered
// across the ranks, which thus draw what one process would.
class Lottery {
 public:
  Lottery(int64_t first_row, double spread, double total_rows, double wanted,
          uint64_t seed)
      : first_row_(first_row),
        stream_(Hash(seed, 0)),
        even_(0.1 * wanted / total_rows),
        by_weight_((spread > 0 ? 0.45 : 0.9) * wanted),
        by_information_(spread > 0 ? 0.45 * wanted / spread : 0) {}

  // The weights sum to 1, and `spread` is the sum of w |x|^2.
  double Chance(double w, double squared_norm) const {
    return even_ + w * (by_weight_ + by_information_ * squared_norm);
  }
  Buffer<double> Uniforms(RowRange range) const {
    Buffer<double> uniforms(range.size());
    DrawUniforms(stream_, first_row_ + range.begin, uniforms.span());
    return uniforms;
  }

 private:
  int64_t first_row_;
  uint64_t stream_;
  double even_;
  double by_weight_;
  double by_information_;
};

}  // namespace

FloatRows SampleFloatRows(Context& context, const FloatRows& rows,
                          const WhitenedBasis& basis, int64_t total_rows,
                          int64_t wanted, uint64_t seed) {
  const Lottery lottery(context.ranks().TotalBefore(rows.size()), basis.spread,
                        total_rows, wanted, seed);
  const std::vector<float> origin(rows.rank());
  Buffer<float> shortfalls(rows.padded_size());
  context.ForEachChunk(rows.size(), [&](RowRange range, int) {
    MeasureDistances(rows, range, origin.data(), false, shortfalls.data(),
                     nullptr);
    const Buffer<double> uniforms = lottery.Uniforms(range);
    for (int64_t i = range.begin; i < range.end; ++i) {
      const double w = rows.weight(i);
      const double chance = lottery.Chance(w, shortfalls[i]) * (w == 0 ? 0 : 1);
      shortfalls[i] = static_cast<float>(uniforms[i - range.begin] - chance);
    }
  });
  Selection sample;
  sample.Select(context, rows, shortfalls.data(), 0);
  FloatRows& drawn = sample.rows;
  context.ForEachChunk(drawn.size(), [&](RowRange range, int) {
    float* norms = shortfalls.data();
    MeasureDistances(drawn, range, origin.data(), false, norms, nullptr);
    float* weights = drawn.column(drawn.rank());
    for (int64_t i = range.begin; i < range.end; ++i) {
      weights[i] = static_cast<float>(
          weights[i] / std::min(1.0, lottery.Chance(weights[i], norms[i])));
    }
  });
  return std::move(drawn);
}

WorkRows SampleRows(Context& context, const WorkRows& rows,
                    const WhitenedBasis& basis, int64_t total_rows,
                    int64_t wanted, uint64_t seed) {
  constexpr int64_t kBlock = BlockMapper::kBlockRows;
  // Ten times the rows makes even the even share of the chances 1.
  const Lottery lottery(
      context.ranks().TotalBefore(rows.size()), basis.spread, total_rows,
      2 * wanted > total_rows ? 11 * total_rows : wanted, seed);
  std::vector<std::vector<std::pair<int64_t, double>>> drawn(
      ChunkCount(rows.size()));
  context.ForEachChunk(rows.size(), [&](RowRange chunk, int) {
    BlockMapper mapper(basis.anchor, basis.map);
    const Buffer<double> uniforms = lottery.Uniforms(chunk);
    const RowWeights weights = rows.weights();

    for (int64_t begin = chunk.begin; begin < chunk.end; begin += kBlock) {
      const RowRange block{begin, std::min(chunk.end, begin + kBlock)};
      const double* norms =
          mapper.Map(rows.scores(), block) + basis.rank() * kBlock;
      for (int64_t i = begin; i < block.end; ++i) {
        const double w = weights[i] * basis.weight_factor;
        const double chance = lottery.Chance(w, norms[i - begin]);
        if (uniforms[i - chunk.begin] >= chance || w == 0) [[likely]]
          continue;
        drawn[chunk.begin / kChunkRows].emplace_back(i, std::min(1.0, chance));
      }
    }
  });
  size_t count = 0;
  for (const auto& chunk : drawn) count += chunk.size();
  std::vector<double> scores;
  std::vector<WorkRows::Load> loads;
  scores.reserve(count * basis.columns());
  loads.reserve(count);
  for (const auto& chunk : drawn) {
    for (const auto& [i, chance] : chunk) {
      scores.insert(scores.end(), rows.row(i).begin(), rows.row(i).end());
      loads.push_back({rows.weight(i) / chance,
                       Occupancy().Add(rows.occupancy(i), 1 / chance)});
    }
  }
  if (context.ranks().distributed()) {
    scores = context.ranks().Gather<double>(scores);
    loads = context.ranks().Gather<WorkRows::Load>(loads);
  }
  return {basis.columns(), std::move(scores), std::move(loads)};
}

}  // namespace scorequant
