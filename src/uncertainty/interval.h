// From what each observation does to a statistic, to intervals on it: the one
// to quote, and beside it the delta method and the jackknife. interval.cc has
// the formulas, and docs/methods/intervals.md their measured coverage.

#ifndef SCOREQUANT_UNCERTAINTY_INTERVAL_H_
#define SCOREQUANT_UNCERTAINTY_INTERVAL_H_

#include <cmath>
#include <span>

#include "information/criterion_terms.h"
#include "table/description.h"

namespace scorequant {

// In the order in which they are tested. Only kOk carries an interval.
enum class IntervalStatus {
  kTooFewRows,
  kNonpositiveWeight,
  kTooFewCells,
  kSingularFull,
  kSingularBinned,
  kZeroVariance,
  kUnstable,
  kHeavyTail,
  kRefitFailed,
  kTrainingRows,
  kOk
};

template <>
inline constexpr auto kNames<IntervalStatus> = std::to_array<std::string_view>(
    {"too_few_rows", "nonpositive_weight", "too_few_cells", "singular_full",
     "singular_binned", "zero_variance", "unstable", "heavy_tail",
     "refit_failed", "training_rows", "ok"});

// A loss, or one observation's influence, at or below this counts as zero.
inline constexpr double kZeroTolerance = 1e-10;

// An interval on the jackknife's scale theta.
struct Spread {
  double theta = 0;  // The plug-in value.
  double bias = 0;
  double error = 0;
  double below = 0;  // How far the ends lie from theta - bias.
  double above = 0;
  double unseen_loss = 0;  // How far an unseen row would lower theta.
};

struct Interval {
  static Interval Without(IntervalStatus status) {
    return {
        .status = status, .delta_status = status, .jackknife_status = status};
  }

  // Gives the plug-in value even without an interval, unless negative weights
  // have made it meaningless.
  void SetEstimate(double value) {
    if (status != IntervalStatus::kNonpositiveWeight) estimate = value;
  }

  // Rows that chose the bins favour them, by more than an interval allows for.
  void WithholdOnTrainingRows() {
    if (delta_status != IntervalStatus::kOk) return;
    const double plug_in = estimate;
    *this = Without(IntervalStatus::kTrainingRows);
    estimate = plug_in;
  }

  // The interval to quote.
  IntervalStatus status = IntervalStatus::kOk;
  double corrected_estimate = kNoValue;
  double lower = kNoValue;
  double upper = kNoValue;
  Spread spread = {};

  // The plug-in value and the delta method.
  IntervalStatus delta_status = IntervalStatus::kOk;
  double estimate = kNoValue;
  double standard_error = kNoValue;
  double delta_lower = kNoValue;
  double delta_upper = kNoValue;

  IntervalStatus jackknife_status = IntervalStatus::kOk;
  double jackknife_estimate = kNoValue;
  double jackknife_lower = kNoValue;
  double jackknife_upper = kNoValue;
  double degrees_of_freedom = kNoValue;
};

// Means over the n observations of the powers of n times their effects, which
// are of order 1 at any n. Those of separate rows add up.
struct EffectMoments {
  enum { kU1, kU2, kX1, kX2, kX3, kX4, kUnstable, kCount };

  static void Add(Effect effect, double n, double share,
                  std::span<double> sums) {
    const double u = n * effect.influence;
    const double x = n * effect.change;
    sums[kU1] += share * u;
    sums[kU2] += share * u * u;
    if (!std::isfinite(x)) {
      sums[kUnstable] += 1;
      return;
    }
    double term = share;
    for (int power = kX1; power <= kX4; ++power) sums[power] += term *= x;
  }
};

// The scale theta on which the jackknife works.
enum class Scale {
  kLoss,        // theta = -log(1 - statistic), for a retention.
  kDifference,  // theta = statistic, for a difference of retentions.
  kLogarithm,   // theta = log statistic.
};

// What rows that the sample lacks would do to one retention, on the scale
// theta.
struct Unseen {
  double in_bin = 0;        // A row beyond the outermost, in the same bin.
  double at_best = 0;       // The same, or zero if it might be spared that.
  double in_empty_bin = 0;  // One in a bin of its own. Not negative.
  double lone_rows = 0;     // The loss that bins of one row hide. Not positive.
};

// The same for the statistic a, or a - b.
struct Allowance {
  Unseen a;
  Unseen b;
  double tail_index = 0;
  double unit = 1;  // The change of theta for a change of 1 in log loss.
  bool heavy_tail = false;
};

// `moments` are those of the effects on theta. `level` is in (0, 1).
Interval MakeInterval(Scale scale, double theta, double n,
                      std::span<const double> moments,
                      const Allowance& allowance, double level);

// By how much, on the scale theta, rules do better on the rows that chose them
// than on others. They were fitted to `training_share` of a subsample, which is
// `sample_share` of the table.
struct Optimism {
  double value = 0;
  double training_share = 1;
  double sample_share = 1;
};

// For the true retention of a rule, from the interval that it would have if the
// rows had not chosen it. That must have the status kOk.
Interval AllowForFit(const Interval& on_own_rows, const Optimism& optimism,
                     double level);

}  // namespace scorequant

#endif  // SCOREQUANT_UNCERTAINTY_INTERVAL_H_
