#include "solvers/exchange/exchange.h"

#include <algorithm>
#include <numeric>

#include "solvers/exchange/move_scan.h"

namespace scorequant {
namespace {

// Moves shift the boundaries, so a row is a candidate if it lies within the
// shift of this many typical moves.
constexpr double kCandidateReach = 30;
constexpr double kNearShare = 0.15;  // Of that reach.
constexpr int kNearSweeps = 10;
constexpr int kSweepsPerRound = 200;
// Rounds without a rise in the objective: only rounding is then moving rows.
constexpr int kIdleRounds = 20;

// Makes the best move of one candidate, if the policy wants any. Returns how
// near it came: the largest bound on a gain, over its weight.
double TryCandidate(Candidate& candidate, std::span<const double> z,
                    const MovePolicy& policy, ExchangeState& state) {
  const double w = candidate.weight;
  const int from = candidate.bin;
  if (!state.CanLeave(from, w)) return 0;
  const double own = state.Distance(z, from);
  const double leaving = LeavingWeight(w, state.weight(from)) * own;
  double best_gain = 0;
  double nearest = -kInfinity;
  for (const int to : candidate.rivals) {
    if (to == from) continue;
    const double other = state.Distance(z, to);
    const double bound = leaving - JoiningWeight(w, state.weight(to)) * other;
    nearest = std::max(nearest, bound);
    if (bound < best_gain) continue;
    const double gain = state.Gain(z, w, from, to);
    if (gain > best_gain && policy.Moves(gain, own, other)) {
      best_gain = gain;
      candidate.bin = to;
    }
  }
  if (candidate.bin != from) state.Move(z, w, from, candidate.bin);
  return nearest / w;
}

// Sweeps the candidates until none moves. Between sweeps over all of them come
// sweeps over the few that were nearest to moving.
int64_t SweepCandidates(Monitor& monitor, const MovePolicy& policy,
                        double reach, MoveScan& scan, ExchangeState& state) {
  const size_t rank = state.means().columns();
  std::vector<double> z(rank);
  std::vector<int32_t> all(scan.candidates.size());
  std::iota(all.begin(), all.end(), 0);
  const auto sweep = [&](std::span<const int32_t> list,
                         std::vector<int32_t>* near) {
    int64_t moves = 0;
    for (const int32_t k : list) {
      Candidate& candidate = scan.candidates[k];
      const int from = candidate.bin;
      state.metric().Map(std::span(scan.points).subspan(k * rank, rank), z);
      const double nearness = TryCandidate(candidate, z, policy, state);
      if (near != nullptr && nearness > -reach * kNearShare) near->push_back(k);
      if (candidate.bin != from && ++moves % 256 == 0) monitor.Poll();
    }
    monitor.Poll();
    return moves;
  };

  int64_t total = 0;
  std::vector<int32_t> near;
  for (int pass = 0; pass < kSweepsPerRound; ++pass) {
    near.clear();
    int64_t moves = sweep(all, &near);
    if (moves == 0) break;
    total += moves;
    for (int inner = 0; inner < kNearSweeps && moves > 0; ++inner) {
      moves = sweep(near, nullptr);
      total += moves;
    }
  }
  return total;
}

// A typical move shifts a boundary, in squared distance, by the mean squared
// distance of rows to their own means, divided by the rows in a bin.
double CandidateReach(const WhitenedSums& sums, const WhitenedBasis& basis,
                      const Metric& metric) {
  double rows = 0;
  for (int b = 0; b < sums.n_bins(); ++b) rows += sums.count(b);
  const double mean_distance =
      Dot(metric.matrix().values(), sums.Lost(basis).values());
  return kCandidateReach * std::max(0.0, mean_distance) * sums.n_bins() / rows;
}

}  // namespace

void RefillEmptyBins(Context& context, const WorkRows& rows,
                     const WhitenedBasis& basis, WhitenedSums& sums,
                     int32_t* labels) {
  struct Outlier {
    double scatter = 0;
    int64_t row = 0;
  };
  for (int empty = 0; empty < sums.n_bins(); ++empty) {
    if (!sums.empty(empty)) continue;
    const Matrix means = sums.Means();
    std::vector<Outlier> worst(ChunkCount(rows.size()) + 1);
    context.ForEachChunk(rows.size(), [&](RowRange range, int) {
      Outlier& found = worst[range.begin / kChunkRows];
      std::vector<double> x(basis.rank());
      for (int64_t i = range.begin; i < range.end; ++i) {
        if (rows.weight(i) == 0 || sums.count(labels[i]) < 2) continue;
        basis.Whiten(rows.row(i), x);
        AddScaled(-1, means.row(labels[i]), x);
        const double scatter = rows.weight(i) * Dot(x, x);
        if (scatter > found.scatter) found = {scatter, i};
      }
    });
    worst = context.ranks().GatherOne(
        std::ranges::max(worst, {}, &Outlier::scatter));
    const auto chosen = std::ranges::max_element(worst, {}, &Outlier::scatter);
    if (chosen->scatter == 0) return;
    if (chosen - worst.begin() == context.ranks().rank()) {
      labels[chosen->row] = empty;
    }
    sums = SumWhitened(context, rows, basis, labels, sums.n_bins());
  }
}

double Exchange(Context& context, const WorkRows& rows,
                const WhitenedBasis& basis, const FitRequest& request,
                int64_t max_rounds, int32_t* labels, Solution& solution) {
  const MovePolicy policy{request.gain_tolerance,
                          basis.objective.ends_in_rule()};
  double highest = -kInfinity;
  int idle = 0;
  for (int64_t round = 0;; ++round) {
    WhitenedSums sums =
        SumWhitened(context, rows, basis, labels, request.n_bins);
    RefillEmptyBins(context, rows, basis, sums, labels);
    std::optional<ExchangeState> state = ExchangeState::Of(sums, basis);
    if (!state) return -kInfinity;
    const double value = state->metric().value();
    solution.rule = basis.RawRule(
        NearestMeanRule(state->means(), state->metric().matrix()));
    if (value > highest) {
      highest = value;
      solution.history.push_back(value);
      idle = 0;
    } else if (++idle == kIdleRounds) {
      solution.stop_reason = StopReason::kStalled;
      return value;
    }
    if (round >= max_rounds) {
      solution.stop_reason = StopReason::kMaxIterations;
      return value;
    }

    const double reach = CandidateReach(sums, basis, state->metric());
    MoveScan scan = ScanMoves(context, rows, basis, labels, *state,
                              {.policy = policy, .reach = reach});
    const int64_t moves =
        SweepCandidates(context.monitor(), policy, reach, scan, *state);
    if (moves == 0) {
      solution.scan = {value, scan.best_gain};
      return value;
    }

    for (const Candidate& candidate : scan.candidates) {
      if (candidate.rank == context.ranks().rank()) {
        labels[candidate.row] = candidate.bin;
      }
    }
  }
}

}  // namespace scorequant
