#include "solvers/lloyd/multistart.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numerics/random.h"
#include "solvers/lloyd/coreset.h"
#include "solvers/lloyd/seeding.h"

namespace scorequant {
namespace {

// Starts are judged on at least this many rows: smaller samples pick bad local
// optima.
constexpr int64_t kStartRows = 16384;
constexpr int64_t kQuickStartRows = 4096;
constexpr int64_t kStartRowsPerBin = 32;
constexpr int kGrowth = 4;

constexpr int64_t kStartSteps = 30;
constexpr int64_t kSwapSteps = 12;
constexpr int64_t kLevelSteps = 30;
constexpr int64_t kScreeningSteps = 6;
// Default swaps stop after this many in a row fail to cut the loss by this
// share.
constexpr int64_t kSwapPatience = 60;
constexpr double kNotableGain = 2e-3;
constexpr int kReseeds = 8;

// The default numbers of restarts and swaps spend about this much work a step.
// The profiled objective has more local optima than the others.
constexpr double kQuickRestartsBudget = 3e5;
constexpr double kManyRestartsBudget = 8e5;
constexpr double kProfiledRestartsBudget = 4e6;
constexpr double kFewRestartsBudget = 5e7;
constexpr double kSwapBudget = 1.2e9;

// Starts whose losses are within this share of each other show that there is no
// bad optimum to escape. More work on a sample would then only fit its noise.
constexpr double kAlikeSpread = 5e-3;
constexpr size_t kLeastAlikeStarts = 3;

// Annealing costs as much as five starts. It pays where bins are many and have
// many arrangements that are nearly as good, and not on a sample.
constexpr int kLeastAnnealedBins = 16;
constexpr double kLargestAnnealedWork = 2e7;

// From here on, the distances of rows from their means are much alike.
constexpr int kLeastRankOfSelfPull = 16;

enum Stream : uint64_t { kSampleStream = 1, kStartStream, kSwapStream };

Random StreamOf(const FitRequest& request, Stream stream, int64_t number) {
  return {Hash(request.seed, stream), static_cast<uint64_t>(number)};
}

int64_t WithinBudget(double budget, double work, int64_t least, int64_t most) {
  return std::clamp(static_cast<int64_t>(budget / work), least, most);
}

void SortBestFirst(std::vector<Centroids>& candidates) {
  std::erase_if(candidates,
                [](const Centroids& c) { return c.value == -kInfinity; });
  std::ranges::stable_sort(candidates, std::greater(), &Centroids::value);
}

}  // namespace

Multistart::Multistart(Context& context, const WorkRows& rows,
                       const WhitenedBasis& basis, const FitRequest& request,
                       Effort effort)
    : context_(context),
      basis_(basis),
      request_(request),
      quick_(effort == Effort::kQuick),
      total_rows_(context.ranks().Total(rows.size())) {
  levels_.push_back(MakeFloatRows(context, rows, basis));
  const int64_t least_rows = std::max(quick_ ? kQuickStartRows : kStartRows,
                                      kStartRowsPerBin * request.n_bins);
  std::vector<int64_t> sizes;
  for (int64_t size = least_rows; 2 * size <= total_rows_; size *= kGrowth) {
    sizes.push_back(size);
  }
  // Each rank needs the rows that the starts run on.
  if (sizes.empty() && context.ranks().distributed()) sizes = {total_rows_};
  for (int64_t above = total_rows_; !sizes.empty(); sizes.pop_back()) {
    levels_.push_back(
        SampleFloatRows(context, levels_.back(), basis, above, sizes.back(),
                        StreamOf(request, kSampleStream, sizes.back()).Bits()));
    above = sizes.back();
  }
  if (context.ranks().distributed()) {
    levels_.back() = GatherFloatRows(context, levels_.back());
  }
  if (!TilesPay(basis.rank(), request.n_bins)) return;
  for (size_t level = levels_.size(); level-- > 0;) {
    order_.emplace(context, levels_[level], basis.typical_coordinate());
  }
}

double Multistart::Work(int64_t rows) const {
  return static_cast<double>(rows + 256) * request_.n_bins *
         (basis_.rank() + 3);
}

int64_t Multistart::CountStarts(const Objective& objective) const {
  if (request_.restarts) return *request_.restarts;
  const double work = Work(start_rows().size());
  if (quick_) return WithinBudget(kQuickRestartsBudget, work, 1, 4);
  const double many = objective.nuisance_rank > 0 ? kProfiledRestartsBudget
                                                  : kManyRestartsBudget;
  return std::max(WithinBudget(many, work, 1, 64),
                  WithinBudget(kFewRestartsBudget, work, 1, 8));
}

void Multistart::Refine(Context& context, const FloatRows& rows,
                        const Objective& objective, int64_t steps,
                        Centroids& centroids) const {
  auto assignment = Assignment::Empty(rows, request_.n_bins);
  RunLloyd(context, rows, basis_, objective,
           {std::min(steps, request_.max_iterations)}, centroids, assignment);
}

Centroids Multistart::Start(Context& context, const Objective& objective,
                            int64_t number) const {
  const FloatRows& rows = start_rows();
  const bool profiled = objective.nuisance_rank > 0;
  if (profiled && number == 0 && objective.nuisance_rank == basis_.rank() - 1) {
    if (auto centroids =
            EfficientScoreIntervals(context, rows, request_.n_bins)) {
      Refine(context, rows, objective, 2 * kStartSteps, *centroids);
      if (centroids->value > -kInfinity) return *centroids;
    }
  }
  Random random = StreamOf(request_, kStartStream, number);
  Centroids centroids;
  for (int seeds = 0; seeds < kReseeds && centroids.value == -kInfinity;
       ++seeds) {
    // The metric starts Euclidean, so the first steps are those of k-means.
    centroids = {
        KMeansPlusPlus(context.monitor(), rows, request_.n_bins, random),
        Metric::Of({objective.kind}, Matrix(basis_.rank(), basis_.rank()))
            ->matrix()};
    // A profiled start moves from D to its own objective, by lowering the
    // weight of the nuisance block in stages.
    Objective eased = objective;
    for (eased.nuisance_weight = 0.3;
         profiled && eased.nuisance_weight > 2 * objective.nuisance_weight;
         eased.nuisance_weight /= 5) {
      Refine(context, rows, eased, kStartSteps / 2, centroids);
    }
    Refine(context, rows, objective, kStartSteps, centroids);
  }
  return centroids;
}

// Threads try the next few swaps at once. The first that wins is taken and the
// later ones are tried again, so the outcome is that of one thread.
void Multistart::Swap(Context& context, const Objective& objective,
                      Centroids& best) const {
  const FloatRows& rows = start_rows();
  const int64_t most_swaps = request_.swaps.value_or(
      quick_ ? 0 : WithinBudget(kSwapBudget, Work(rows.size()), 0, 400));
  if (most_swaps == 0 || request_.n_bins == 1) return;
  const int64_t patience = request_.swaps.value_or(
      std::clamp<int64_t>(4 * request_.n_bins, 30, kSwapPatience));
  const int64_t steps = std::min<int64_t>(kSwapSteps, request_.max_iterations);

  std::vector<double> history = best.history;
  auto assignment = Assignment::Empty(rows, request_.n_bins);
  RunLloyd(context, rows, basis_, objective, {steps}, best, assignment);
  int64_t swaps = std::min(most_swaps, patience);
  for (int64_t next = 0; next < swaps && best.value > -kInfinity;) {
    const SwapProposer proposer(rows, best, assignment);
    std::optional<std::pair<Centroids, Assignment>> winner;
    while (next < swaps && !winner) {
      context.monitor().Progress("swaps", static_cast<double>(next) / swaps);
      std::vector<decltype(winner)> trials(
          std::min<int64_t>(context.threads(), swaps - next));
      context.ForEach(std::ssize(trials), [&](int64_t k, int) {
        Context serial = context.Serial();
        Random random = StreamOf(request_, kSwapStream, next + k);
        Centroids trial = proposer.Propose(random);
        Assignment moved = assignment.Copy();
        // A swap that only finds the same bins again is no win.
        const double bar = best.value + 1e-6 * std::abs(best.value);
        RunLloyd(serial, rows, basis_, objective, {steps, bar}, trial, moved);
        if (trial.value > bar)
          trials[k].emplace(std::move(trial), std::move(moved));
      });
      for (size_t k = 0; k < trials.size() && !winner; ++k, ++next) {
        winner = std::move(trials[k]);
      }
    }
    if (!winner) break;
    if (winner->first.value - best.value >
        kNotableGain * std::abs(best.value)) {
      swaps = std::min(most_swaps, next + patience);
    }
    std::tie(best, assignment) = std::move(*winner);
    history.push_back(best.value);
  }
  best.history = history;
}

std::vector<Centroids> Multistart::FindCentroids(const Objective& objective) {
  Context alone = context_.Alone();
  const double work = Work(start_rows().size());
  std::vector<Centroids> candidates(CountStarts(objective));
  // Starts run side by side, but one that is left over has all the threads.
  const int64_t count = std::ssize(candidates);
  const int64_t abreast = count - (count % alone.threads() == 1 ? 1 : 0);
  const auto start = [&](Context& context, int64_t number) {
    alone.monitor().Progress("starts", static_cast<double>(number) / count);
    candidates[number] = Start(context, objective, number);
  };
  alone.ForEach(abreast, [&](int64_t number, int) {
    Context serial = alone.Serial();
    start(serial, number);
  });
  if (abreast < count) start(alone, abreast);
  SortBestFirst(candidates);
  if (candidates.empty()) return candidates;
  const bool whole_table = levels_.size() == 1;
  const bool alike = candidates.size() >= kLeastAlikeStarts &&
                     candidates.front().value - candidates.back().value <
                         kAlikeSpread * std::abs(candidates.front().value);
  if (whole_table && !quick_ && request_.n_bins >= kLeastAnnealedBins &&
      work <= kLargestAnnealedWork) {
    Centroids annealed = candidates.front();
    Anneal(alone, start_rows(), basis_, objective, annealed);
    Refine(alone, start_rows(), objective, kStartSteps, annealed);
    candidates.push_back(std::move(annealed));
    SortBestFirst(candidates);
  }
  if (alike && !whole_table && !request_.swaps) {
    candidates.resize(1);
  } else {
    Swap(alone, objective, candidates.front());
    SortBestFirst(candidates);
  }

  // Candidates overfit the sample that they were fitted to, so each larger one
  // ranks them afresh.
  for (size_t level = levels_.size() - 1; level-- > 0;) {
    context_.monitor().Progress(
        "growing", 1 - static_cast<double>(level) / std::ssize(levels_));
    if (candidates.size() > 1) {
      for (Centroids& centroids : candidates) {
        Refine(context_, levels_[level], objective, kScreeningSteps, centroids);
      }
      SortBestFirst(candidates);
      candidates.resize((candidates.size() + kGrowth - 1) / kGrowth);
    }
    if (level > 0 &&
        (candidates.size() == 1 || (level == 1 && !candidates.empty()))) {
      Refine(context_, levels_[level], objective, kLevelSteps,
             candidates.front());
      candidates.resize(1);
    }
  }
  return candidates;
}

Buffer<int32_t> Multistart::Converge(const Objective& objective,
                                     Centroids& centroids,
                                     int64_t& steps_left) {
  const std::vector<double> before = std::move(centroids.history);
  auto assignment = Assignment::Empty(levels_.front(), request_.n_bins);
  const LloydLimits limits{
      .steps = steps_left,
      .leave_own_out = !quick_ && objective.ends_in_rule() &&
                       basis_.rank() >= kLeastRankOfSelfPull};
  steps_left -= RunLloyd(context_, levels_.front(), basis_, objective, limits,
                         centroids, assignment);
  if (levels_.size() == 1) {
    centroids.history.insert(centroids.history.begin(), before.begin(),
                             before.end());
  }
  if (order_) return order_->Restore(context_, assignment.labels);
  return std::move(assignment.labels);
}

}  // namespace scorequant
