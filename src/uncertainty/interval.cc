// Here n counts the observations, z is the normal quantile of the level, and
// theta = -log(1 - retention). The interval of a fixed rule has five steps.
//
// 1. The jackknife gives theta without its bias, and an error. Its Student
//    quantile t takes its degrees of freedom from the leave-one-out kurtosis.
// 2. With c = |skewness| (2 z^2 + 1) / 6, the quantile is max(t, z + c) on the
//    long side and t - c / 3 on the other. Times the error, that is h.
// 3. The tail index g is Hill's, from the k = min(10, sqrt(n)) largest radii
//    sqrt(s' F^-1 s) and the next one, r. An unseen row at the radius
//    r (5 k / (1 - level))^min(g, 1/4), beyond the outermost and in its bin,
//    would change theta by u (contrasts.cc). On that side h becomes
//    sqrt(h^2 + u^2), but grows by at most 0.95 z min(g, 1/4) n^(-1/8).
// 4. If g > 1/2 and a bin is empty, the row is also stretched with min(g, 1)
//    and put in that bin. Its effect widens the upper side in quadrature.
// 5. Bins of one row hide their loss, so at the lower end 1 - retention is
//    divided by the share of the weight in other bins.
//
// A difference takes the same steps on its own scale, with the unseen row in
// both binnings. Information from class labels takes the first two. For a
// fitted rule, AllowForFit takes off the optimism of evaluate/cross_fit.h.
// The constants were chosen by simulation.

#include "uncertainty/interval.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace scorequant {
namespace {

// An unseen row widens one side by at most this times z g n^(-1/8) in log loss,
// for the tail index g.
constexpr double kWidestAllowance = 0.95;
// The share of the correction for skewness that the short side gives up.
constexpr double kShortSideShare = 1.0 / 3;
// A fit's optimism is a few times the bias of a fixed rule's plug-in value.
constexpr double kOptimismPerBias = 6;
// It is in doubt by this share of an unseen row's effect, but at each end by no
// more than a multiple of z times itself.
constexpr double kUnseenShare = 0.75;
constexpr double kReachBelow = 2;
constexpr double kReachAbove = 2.0 / 3;

double StatisticAt(Scale scale, double theta) {
  if (scale == Scale::kLoss) return -std::expm1(-std::max(theta, 0.0));
  if (scale == Scale::kDifference) return std::clamp(theta, -1.0, 1.0);
  return std::exp(theta);
}

// d statistic / d theta.
double SlopeAt(Scale scale, double theta) {
  if (scale == Scale::kDifference) return 1;
  return std::exp(scale == Scale::kLoss ? -theta : theta);
}

double TwoSidedQuantile(const auto& distribution, double level) {
  return quantile(complement(distribution, (1 - level) / 2));
}

// The mean square about the mean; zero if that is only rounding.
double Variance(double mean, double mean_square) {
  const double variance = mean_square - mean * mean;
  return variance > 1e-12 * mean_square ? variance : 0;
}

double NormalQuantile(double level) {
  return TwoSidedQuantile(boost::math::normal(), level);
}

// With x the delete-one changes and S_p = sum (x - mean x)^p:
struct Jackknife {
  IntervalStatus status = IntervalStatus::kOk;
  double bias = 0;                // (n - 1) mean x
  double error = 0;               // sqrt(S_2 (n - 1) / n)
  double skewness = 0;            // S_3 / S_2^(3/2)
  double degrees_of_freedom = 0;  // 2 / max(S_4 / S_2^2 - 1 / n, 2 / (n - 1))
};

Jackknife JackknifeOf(double n, std::span<const double> moments) {
  const double mean = moments[EffectMoments::kX1];
  const double square = moments[EffectMoments::kX2];
  const double cube = moments[EffectMoments::kX3];
  const double second = Variance(mean, square);
  const double third = cube - mean * (3 * square - 2 * mean * mean);
  const double fourth =
      moments[EffectMoments::kX4] -
      mean * (4 * cube - mean * (6 * square - 3 * mean * mean));
  if (moments[EffectMoments::kUnstable] > 0 || !std::isfinite(fourth)) {
    return {IntervalStatus::kUnstable};
  }
  if (second == 0) return {IntervalStatus::kZeroVariance};
  const double kurtosis = fourth / second / second;
  return {IntervalStatus::kOk, (n - 1) / n * mean,
          std::sqrt(second * (n - 1)) / n,
          std::clamp(third / second / std::sqrt(second * n), -1.0, 1.0),
          2 / std::max((kurtosis - 1) / n, 2 / (n - 1))};
}

// `t` is the jackknife's own quantile.
Spread Widen(const Jackknife& jackknife, double theta, double n, double t,
             const Allowance& allowance, double level) {
  const double z = NormalQuantile(level);
  const double widest = kWidestAllowance * z * allowance.tail_index *
                        std::pow(n, -0.125) * allowance.unit;
  // `sign` is 1 for the upper end. There `raised` keeps more than it shows.
  const auto side = [&](double sign, const Unseen& raised,
                        const Unseen& lowered) {
    // The first term of the Cornish-Fisher expansion of a Studentized mean.
    const double shift = -sign * jackknife.skewness * (2 * z * z + 1) / 6;
    const double half =
        jackknife.error * (shift > 0
                               ? std::max(t, z + shift)
                               : std::max(t + kShortSideShare * shift, 0.0));
    const double unseen = std::max(raised.at_best - lowered.in_bin, 0.0);
    return std::hypot(std::min(std::hypot(half, unseen), half + widest),
                      raised.in_empty_bin) -
           lowered.lone_rows;
  };
  return {theta,
          jackknife.bias,
          jackknife.error,
          side(-1, allowance.b, allowance.a),
          side(1, allowance.a, allowance.b),
          std::max(-allowance.a.in_bin, 0.0)};
}

}  // namespace

Interval MakeInterval(Scale scale, double theta, double n,
                      std::span<const double> moments,
                      const Allowance& allowance, double level) {
  Interval interval;
  interval.estimate = StatisticAt(scale, theta);
  const double slope = SlopeAt(scale, theta);
  // The influences have mean zero, except beside outside information.
  const double spread = std::sqrt(
      Variance(moments[EffectMoments::kU1], moments[EffectMoments::kU2]));
  // A logarithm's spread is judged as it is, because the statistic has units.
  if (spread * (scale == Scale::kLoss ? slope : 1) <= kZeroTolerance) {
    interval.status = interval.delta_status = interval.jackknife_status =
        IntervalStatus::kZeroVariance;
    return interval;
  }
  interval.standard_error = slope * spread / std::sqrt(n);
  const double half = interval.standard_error * NormalQuantile(level);
  interval.delta_lower = interval.estimate - half;
  interval.delta_upper = interval.estimate + half;

  const Jackknife jackknife = JackknifeOf(n, moments);
  interval.status = interval.jackknife_status = jackknife.status;
  if (jackknife.status != IntervalStatus::kOk) return interval;
  const double centre = theta - jackknife.bias;
  const double t = TwoSidedQuantile(
      boost::math::students_t(jackknife.degrees_of_freedom), level);
  interval.degrees_of_freedom = jackknife.degrees_of_freedom;
  interval.jackknife_estimate = StatisticAt(scale, centre);
  interval.jackknife_lower = StatisticAt(scale, centre - jackknife.error * t);
  interval.jackknife_upper = StatisticAt(scale, centre + jackknife.error * t);

  if (allowance.heavy_tail) {
    interval.status = IntervalStatus::kHeavyTail;
    return interval;
  }
  interval.spread = Widen(jackknife, theta, n, t, allowance, level);
  interval.corrected_estimate = interval.jackknife_estimate;
  interval.lower = StatisticAt(scale, centre - interval.spread.below);
  interval.upper = StatisticAt(scale, centre + interval.spread.above);
  return interval;
}

// Optimism falls with the rows as 1 / n at a sharp optimum, and as 1 / sqrt(n)
// among many that are nearly as good. Each end takes the case that widens it.
Interval AllowForFit(const Interval& on_own_rows, const Optimism& optimism,
                     double level) {
  const Spread& own = on_own_rows.spread;
  double least =
      optimism.value * optimism.training_share * optimism.sample_share;
  double most = optimism.value * std::sqrt(optimism.sample_share);
  if (optimism.sample_share < 1) {
    // A subsample may lack the rare rows whose noise the fit followed most.
    least = std::max(least, own.bias);
    most = std::max(most, kOptimismPerBias * own.bias);
  }
  // The optimism is itself uncertain: by up to the error of a fixed rule, or by
  // more where the outer bins were fitted around single rows.
  const double z = NormalQuantile(level);
  const auto doubt = [&](double reach) {
    return std::max(z * std::min(most, own.error),
                    std::min(kUnseenShare * own.unseen_loss, reach * z * most));
  };
  const auto at = [&](double change) {
    return StatisticAt(Scale::kLoss, own.theta + change);
  };
  Interval interval = Interval::Without(IntervalStatus::kTrainingRows);
  interval.status = IntervalStatus::kOk;
  interval.estimate = interval.corrected_estimate =
      at(-std::sqrt(least * most));
  interval.lower = at(-most - std::hypot(own.below, doubt(kReachBelow)));
  interval.upper = at(-least + std::hypot(own.above, doubt(kReachAbove)));
  return interval;
}

}  // namespace scorequant
