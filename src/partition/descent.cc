#include "partition/descent.h"

#include <algorithm>
#include <utility>

#include "numerics/linear_algebra.h"
#include "partition/active_sets.h"
#include "partition/assign_simd.h"
#include "partition/tune.h"

namespace scorequant {
namespace {

#define kOverRelaxation TUNE(RELAX, 1.8)
#define kLargestMomentum TUNE(MOMENTUM, 0.95)
// An undamped metric overshoots: in 32 dimensions nearly every row then moves
// at every step.
#define kMetricStep TUNE(METRIC_STEP, 0.2)
// Steps without a new best before rolling back, and rollbacks before giving up.
#define kPatience TUNE(PATIENCE, 12)
#define kRollbacks TUNE(ROLLBACKS, 3)

// v = momentum v + relaxation (target - x), and then x += v.
void Advance(std::span<const double> target, double momentum, double relaxation,
             std::span<double> velocity, std::span<double> x) {
  for (size_t j = 0; j < x.size(); ++j) {
    velocity[j] = momentum * velocity[j] + relaxation * (target[j] - x[j]);
    x[j] += velocity[j];
  }
}

Matrix Between(const Matrix& from, const Matrix& to, double step) {
  return Sum(from, Sum(to, from, -1), step);
}

// A metric as E' S E on the efficient scores, E = (-G', I), plus A on the
// nuisance scores.
struct SplitMetric {
  SplitMetric(const Matrix& metric, int n) {
    const int k = metric.rows() - n;
    interest = Block(metric, n, n, k, k);
    minus_slopes = Product(Block(metric, 0, n, n, k),
                           InverseOfDefinite(interest).value_or(Matrix(k, k)));
    nuisance = Sum(Block(metric, 0, 0, n, n),
                   Congruence(interest, Transpose(minus_slopes)), -1);
  }

  Matrix Joined() const {
    const int n = nuisance.rows();
    Matrix efficient(interest.rows(), n + interest.rows());
    for (int k = 0; k < interest.rows(); ++k) {
      for (int j = 0; j < n; ++j) efficient(k, j) = minus_slopes(j, k);
      efficient(k, n + k) = 1;
    }
    Matrix metric = Congruence(interest, efficient);
    for (int j = 0; j < n; ++j) AddScaled(1, nuisance.row(j), metric.row(j));
    return metric;
  }

  Matrix interest;      // S
  Matrix minus_slopes;  // -G
  Matrix nuisance;      // A
};

// The binned slopes G = B_nn^-1 B_ni answer a tilt of the bins with one that is
// B_nn^-1 times larger, the other way. So their step is multiplied by B_nn.
Matrix ProfiledStep(const Matrix& current, const Matrix& target,
                    const Matrix& lost, int n, double step) {
  SplitMetric next(current, n);
  const SplitMetric goal(target, n);
  const Matrix retained = Sum(Matrix::Identity(n), Block(lost, 0, 0, n, n), -1);
  next.minus_slopes =
      Sum(next.minus_slopes,
          Product(retained, Sum(goal.minus_slopes, next.minus_slopes, -1)),
          2 * step);
  next.interest = Between(next.interest, goal.interest, step);
  next.nuisance = Between(next.nuisance, goal.nuisance, 2 * step);
  return next.Joined();
}

// The rule, and where it was heading.
class MovingRule {
 public:
  explicit MovingRule(AffineRule rule)
      : rule_(std::move(rule)), velocity_(rule_) {}

  const AffineRule& rule() const { return rule_; }
  bool plain() const { return steps_ == 0; }

  void JumpTo(AffineRule target) {
    rule_ = std::move(target);
    steps_ = 0;
  }

  void HeadFor(const AffineRule& target, double boldness) {
    const double momentum =
        boldness * std::min<double>(kLargestMomentum, steps_ / (steps_ + 3.0));
    const double relaxation = 1 + boldness * (kOverRelaxation - 1);
    Advance(target.slopes.values(), momentum, relaxation,
            velocity_.slopes.values(), rule_.slopes.values());
    Advance(target.offsets, momentum, relaxation, velocity_.offsets,
            rule_.offsets);
    ++steps_;
  }

 private:
  AffineRule rule_;
  AffineRule velocity_;
  int steps_ = 0;
};

}  // namespace

Layout Layout::Around(Matrix means, Matrix metric) {
  Layout layout;
  layout.means = std::move(means);
  layout.metric = std::move(metric);
  return layout;
}

double Layout::Follow(const Cells& cells, const Frame& frame,
                      const Objective& objective, double metric_step) {
  const Matrix current = cells.Means();
  for (int b = 0; b < cells.n_bins(); ++b) {
    if (!cells.empty(b))
      std::ranges::copy(current.row(b), means.row(b).begin());
  }
  const Matrix lost = cells.Lost(frame);
  const std::optional<Metric> exact = Metric::Of(objective, lost);
  if (!exact) return -kInfinity;
  metric = objective.nuisance_rank == 0
               ? Between(metric, exact->matrix(), metric_step)
               : ProfiledStep(metric, exact->matrix(), lost,
                              objective.nuisance_rank, metric_step);
  return exact->value();
}

Assignment::Assignment(const Cloud& cloud, int n_bins)
    : labels(cloud.padded_size()), cells(n_bins, cloud.rank()) {
  std::ranges::fill(labels.span(), kNoBin);
}

Assignment Assignment::Copy() const {
  Assignment copy;
  copy.labels = Buffer<int32_t>(labels.size());
  std::ranges::copy(labels.span(), copy.labels.data());
  copy.cells = cells;
  return copy;
}

int64_t Descend(Context& context, const Cloud& cloud, const Frame& frame,
                const Objective& objective, DescentLimits limits,
                Layout& layout, Assignment& assignment) {
  Cells& cells = assignment.cells;
  ActiveSets sets(context, cloud, frame, assignment.labels.data());
  MovingRule moving(layout.rule.offsets.empty() ? layout.Target()
                                                : layout.rule);
  const auto settled =
      static_cast<int64_t>(cells.n_bins() * TUNE(SETTLED, 0.25));

  Layout current = Layout::Around(layout.means, layout.metric);
  layout.rule = moving.rule();
  layout.value = -kInfinity;
  layout.history.clear();
  int best_empty = cells.n_bins();
  double value = -kInfinity;
  double boldness = 1;
  int since_best = 0;
  int rollbacks = 0;
  int64_t step = 0;
  while (step < limits.steps) {
    ++step;
    const int64_t moved =
        sets.Assign(moving.rule(), cells, limits.steps - step > 4);
    const double previous = std::exchange(
        value, current.Follow(cells, frame, objective, boldness * kMetricStep));
    const int empty = cells.EmptyBins();
    if (value > layout.value && empty <= best_empty) {
      layout.means = current.means;
      layout.metric = current.metric;
      layout.value = value;
      layout.history.push_back(value);
      layout.rule = moving.rule();
      best_empty = empty;
      since_best = 0;
    } else {
      ++since_best;
    }

    const bool quiet = moved <= settled;
    if (quiet && sets.scanned_depth() == 0 && moving.plain() && step > 1) break;
    if (step >= 3 &&
        value + TUNE(REACH, 6) * std::abs(value - previous) < limits.bar)
      break;
    if (since_best > kPatience || empty > best_empty) {
      if (++rollbacks > kRollbacks) break;
      boldness /= 2;
      since_best = 0;
      current = Layout::Around(layout.means, layout.metric);
      sets.Widen(0);
      moving.JumpTo(current.Target());
    } else if (value < previous || (quiet && sets.scanned_depth() == 0)) {
      if (quiet) sets.Widen(std::max(0, sets.scanned_depth() - 1));
      moving.JumpTo(current.Target());
    } else {
      if (quiet) sets.Widen(sets.scanned_depth() - 1);
      moving.HeadFor(current.Target(), boldness);
    }
  }
  sets.Widen(0);
  if (since_best > 0 && layout.value > limits.bar) {
    sets.Assign(layout.rule, cells, false);
  }
  return step;
}

}  // namespace scorequant
