#include "solvers/exchange/move_scan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numerics/linear_algebra.h"
#include "rule/predict_simd.h"
#include "solvers/common/block_simd.h"
#include "table/passes_simd.h"

namespace scorequant {
namespace {

constexpr int kScanBlock = BlockMapper::kBlockRows;

// Far above the rounding of a squared distance that was expanded in double
// precision, relative to the squared norms in it.
constexpr double kExpansionError = 1e-10;

// Over the mean weight of a chunk.
constexpr double kUsualWeight = 2;

// For the candidates of one scan, over all ranks. The rest wait for the next.
constexpr int64_t kCandidateBytes = int64_t{8} << 20;

class ChunkScanner {
 public:
  ChunkScanner(const WorkRows& rows, const WhitenedBasis& basis,
               const int32_t* labels, const ExchangeState& state,
               const ScanRequest& request)
      : rows_(rows),
        basis_(basis),
        labels_(labels),
        state_(state),
        request_(request),
        x_(basis.rank()),
        z_(basis.rank()),
        distances_(state.n_bins()) {}

  // `map` and `means` are in coordinates where the metric is Euclidean.
  void Scan(RowRange chunk, const Matrix& map, const Matrix& means,
            const Matrix& mean_columns, MoveScan& found) {
    const RowWeights weights = rows_.weights(request_.weighting);
    const double factor = basis_.weight_factor;
    // A few very heavy rows must not loosen the bound for all the others.
    std::array<double, WeightSums::kWidth> totals{};
    AddWeights({nullptr, 0, weights, chunk}, totals.data());
    usual_ = kUsualWeight * factor * totals[WeightSums::kAbsolute] /
             static_cast<double>(chunk.size());
    const AffineRule rule = BoundRule(means);
    std::vector<Bound> usual_bounds(state_.n_bins());
    for (int b = 0; b < state_.n_bins(); ++b) {
      usual_bounds[b] = BoundFor(usual_, b);
    }
    BlockMapper mapper(basis_.anchor, map);
    std::array<int32_t, kScanBlock> nearest{};
    std::array<double, kScanBlock> least{};
    std::array<double, kScanBlock> margins{};
    const double reach = request_.policy ? request_.reach : 0;
    for (int64_t begin = chunk.begin; begin < chunk.end; begin += kScanBlock) {
      const RowRange block{begin, std::min(chunk.end, begin + kScanBlock)};
      const double* z = mapper.Map(rows_.scores(), block);
      const double* norms = z + basis_.rank() * kScanBlock;
      ScanRuleBlock(rule, z, static_cast<int>(block.size()), nearest.data(),
                    least.data(), margins.data(),
                    Ahead(rows_.scores(), block.end));
      for (int k = 0; k < block.size(); ++k) {
        const double w = weights[begin + k] * factor;
        const int bin = labels_[begin + k];
        const auto ruled_out = [&](const Bound& bound) {
          const double gain = bound.own * std::abs(least[k]) +
                              bound.norm * norms[k] - bound.margin * margins[k];
          return w > 0 && nearest[k] == bin && gain <= -reach &&
                 w * gain <= found.best_gain;
        };
        // The usual weight's bound holds for all below, and takes no division.
        if (w <= usual_ && ruled_out(usual_bounds[bin])) [[likely]]
          continue;
        if (w == 0 || ruled_out(BoundFor(w, bin))) continue;
        if (!state_.CanLeave(bin, w)) {
          if (state_.Outweighs(bin, w))
            ExamineAgainstRest(begin + k, w, bin, found);
          continue;
        }
        for (int j = 0; j < basis_.rank(); ++j) z_[j] = z[j * kScanBlock + k];
        SquaredDistances(z_, mean_columns, distances_);
        Examine(begin + k, w, bin, norms[k], found);
      }
    }
  }

 private:
  // Per unit weight, a row that is nearest to its own bin gains at most
  // own |t| + norm |z|^2 - margin (t' - t), for the two least terms of
  // BoundRule.
  struct Bound {
    double own;
    double norm;
    double margin;
  };

  // beta / w is at least share_b for w up to the usual weight, and beyond that
  // at least share_b (W + usual) / (W + w), where W is the lightest bin's
  // weight.
  Bound BoundFor(double w, int bin) const {
    if (!state_.CanLeave(bin, w)) return {kNoValue, kNoValue, kNoValue};
    const double leaving = LeavingWeight(w, state_.weight(bin)) / w;
    const double joining =
        std::min(1.0, (lightest_ + usual_) / (lightest_ + w));
    const double slack = kExpansionError * (leaving + joining);
    return {(leaving + slack) * inverse_shares_[bin] - joining, slack, joining};
  }

  // A rule on (z, |z|^2) whose term for bin b is share_b |z - mean_b|^2, with
  // share_b = W_b / (W_b + usual).
  AffineRule BoundRule(const Matrix& means) {
    const int rank = means.columns();
    AffineRule rule{{}, Matrix(means.rows(), rank + 1), {}};
    for (int b = 0; b < means.rows(); ++b) {
      const double share = state_.weight(b) / (state_.weight(b) + usual_);
      lightest_ = std::min(lightest_, state_.weight(b));
      AddScaled(-2 * share, means.row(b), rule.slopes.row(b));
      rule.slopes(b, rank) = share;
      rule.offsets.push_back(share * Dot(means.row(b), means.row(b)));
      inverse_shares_.push_back(1 / share);
    }
    return rule;
  }

  // The bin's sums have lost its other rows, so those on this rank are summed
  // afresh. The exchange cannot make such a move, but its gain is reported.
  void ExamineAgainstRest(int64_t row, double w, int bin, MoveScan& found) {
    std::vector<double> sum(basis_.rank());
    double rest_weight = 0;
    for (int64_t i = 0; i < rows_.size(); ++i) {
      if (labels_[i] != bin || i == row) continue;
      const double other =
          rows_.weight(i, request_.weighting) * basis_.weight_factor;
      basis_.Whiten(rows_.row(i), x_);
      AddScaled(other, x_, sum);
      rest_weight += other;
    }
    if (rest_weight <= 0) return;
    std::vector<double> rest(basis_.rank());
    state_.metric().Map(sum, rest);
    for (double& coordinate : rest) coordinate /= rest_weight;
    basis_.Whiten(rows_.row(row), x_);
    state_.metric().Map(x_, z_);
    for (int b = 0; b < state_.n_bins(); ++b) {
      if (b == bin) continue;
      found.best_gain = std::max(
          found.best_gain, state_.GainFromRest(z_, w, rest, rest_weight, b));
    }
  }

  // distances_ has the row's, to rounding. Only a move that they do not rule
  // out gets an exact gain.
  void Examine(int64_t i, double w, int bin, double norm, MoveScan& found) {
    const double alpha = LeavingWeight(w, state_.weight(bin));
    bool mapped = false;
    Candidate candidate{i, w, -kInfinity, 0, bin, {bin, bin, bin, bin}};
    std::array<double, 2> bounds = {-kInfinity, -kInfinity};  // The largest.
    for (int b = 0; b < state_.n_bins(); ++b) {
      if (b == bin) continue;
      const double beta = JoiningWeight(w, state_.weight(b));
      const double bound = alpha * distances_[bin] - beta * distances_[b];
      const double slack = kExpansionError *
                           (std::abs(alpha) + std::abs(beta)) *
                           (norm + distances_[bin] + distances_[b]);
      const double wanted = request_.policy ? 0 : found.best_gain;
      if (bound + slack >= std::min(found.best_gain, wanted)) {
        if (!std::exchange(mapped, true)) {
          basis_.Whiten(rows_.row(i), x_);
          state_.metric().Map(x_, z_);
        }
        const double gain = state_.Gain(z_, w, bin, b);
        found.best_gain = std::max(found.best_gain, gain);
        if (request_.policy && gain > candidate.urgency &&
            request_.policy->Moves(gain, state_.Distance(z_, bin),
                                   state_.Distance(z_, b))) {
          // The bin that it should move to leads its rivals.
          candidate.urgency = gain;
          candidate.rivals[0] = b;
        }
      }
      if (bound > bounds[1]) {
        const int place = bound > bounds[0] ? 0 : 1;
        bounds[1] = bounds[0];
        candidate.rivals[2] = candidate.rivals[1];
        bounds[place] = bound;
        candidate.rivals[1 + place] = b;
      }
    }
    if (!request_.policy) return;
    if (candidate.urgency < 0) {
      if (bounds[0] <= -request_.reach * w) return;
      candidate.urgency = std::min(bounds[0] / w, 0.0);
    }
    found.candidates.push_back(candidate);
  }

  const WorkRows& rows_;
  const WhitenedBasis& basis_;
  const int32_t* labels_;
  const ExchangeState& state_;
  const ScanRequest& request_;
  std::vector<double> inverse_shares_;
  double usual_ = 0;
  double lightest_ = kInfinity;
  std::vector<double> x_;
  std::vector<double> z_;
  std::vector<double> distances_;
};

void KeepMostUrgent(std::vector<Candidate>& candidates, int64_t quota) {
  if (std::ssize(candidates) <= quota) return;
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::urgency);
  candidates.resize(quota);
  candidates.shrink_to_fit();
}

}  // namespace

MoveScan ScanMoves(Context& context, const WorkRows& rows,
                   const WhitenedBasis& basis, const int32_t* labels,
                   const ExchangeState& state, const ScanRequest& request) {
  if (state.n_bins() == 1) return {};
  Ranks& ranks = context.ranks();
  const Matrix root = state.metric().Root();
  const Matrix map = Product(root, basis.map);
  const Matrix means = Product(state.means(), Transpose(root));
  const Matrix mean_columns = Transpose(means);
  std::vector<MoveScan> chunks(ChunkCount(rows.size()));
  const int64_t budget =
      kCandidateBytes / (sizeof(Candidate) + basis.rank() * sizeof(double));
  const int64_t quota = std::max<int64_t>(
      8, budget / std::max<int64_t>(1, ranks.Total(std::ssize(chunks))));
  context.ForEachChunk(rows.size(), [&](RowRange range, int) {
    MoveScan found;
    ChunkScanner(rows, basis, labels, state, request)
        .Scan(range, map, means, mean_columns, found);
    KeepMostUrgent(found.candidates, quota);
    found.points.resize(found.candidates.size() * basis.rank());
    double* point = found.points.data();
    for (Candidate& candidate : found.candidates) {
      candidate.rank = ranks.rank();
      basis.Whiten(rows.row(candidate.row), {point, point + basis.rank()});
      point += basis.rank();
    }
    chunks[range.begin / kChunkRows] = std::move(found);
  });

  MoveScan all;
  for (const MoveScan& chunk : chunks) {
    all.best_gain = std::max(all.best_gain, chunk.best_gain);
    all.candidates.insert(all.candidates.end(), chunk.candidates.begin(),
                          chunk.candidates.end());
    all.points.insert(all.points.end(), chunk.points.begin(),
                      chunk.points.end());
  }
  if (ranks.distributed()) {
    ranks.Max({&all.best_gain, 1});
    all.candidates = ranks.Gather<Candidate>(all.candidates);
    all.points = ranks.Gather<double>(all.points);
  }
  return all;
}

}  // namespace scorequant
