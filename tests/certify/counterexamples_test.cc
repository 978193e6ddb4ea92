// Small tables on which a plausible shortcut gives a wrong answer.

#include <cmath>

#include "certify/certificates.h"

namespace scorequant::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

// Each row weighs 1/N.
Sample Evenly(int columns, std::vector<double> scores, double divisor = 1) {
  for (double& score : scores) score /= divisor;
  Sample sample = {columns, scores};
  sample.weights.assign(sample.rows(), 1.0 / sample.rows());
  return sample;
}

Grid BinnedOf(const Sample& sample, const Bins& labels, int n_bins) {
  return InformationOf(sample, labels, n_bins).Matrix("fisher_binned");
}

api::Report ProfileOf(const Sample& sample, const Bins& labels, int n_bins) {
  return InformationOf(sample, labels, n_bins,
                       OptionsFor(FirstColumnProfiled()));
}

double SchurOf(const Sample& sample, const Bins& labels, int n_bins) {
  return ProfileOf(sample, labels, n_bins).Matrix("schur_binned")[0][0];
}

double BestSchur(const Sample& sample, int n_bins) {
  const api::Report optimum =
      CertifyOptimum(sample, n_bins, OptionsFor(FirstColumnProfiled()));
  EXPECT_EQ(optimum.String("status"), "optimal");
  return SchurOf(sample, LabelsIn(optimum), n_bins);
}

TEST(Counterexample, ALloydStepCanDescend) {
  const Sample sample = Evenly(
      2, {0.1116, 0.4427, -0.2932, 0.6537, -0.5995, -1.2685, -0.6848, -1.5456,
          0.4810, 0.9521, 1.6707, 0.9370, 0.1689, 1.7090, -0.8548, -1.8805});
  const auto log_det = [&](const Bins& labels) {
    const Grid b = BinnedOf(sample, labels, 3);
    return std::log(b[0][0] * b[1][1] - b[0][1] * b[1][0]);
  };
  const Bins start = {1, 0, 0, 1, 2, 2, 2, 1};
  EXPECT_NEAR(log_det(start), -3.8106431917, 1e-9);
  EXPECT_NEAR(log_det({0, 0, 1, 1, 2, 1, 0, 1}), -3.9471643803, 1e-9);
  for (const int cap : {1, 2, 3, 1000}) {
    const FittedBins fit(sample, 3,
                         StartingFrom(start).Set("max_iterations", cap));
    EXPECT_GE(log_det(fit.labels), log_det(start)) << cap;
  }
}

TEST(Counterexample, VoronoiLabelsCanBeUnstable) {
  const Sample sample = Evenly(1, {-0.75, -0.75, 0.25, 1.25});
  const api::Report report = CertifyLabels(sample, {0, 0, 0, 1}, 2);
  EXPECT_EQ(report.Int("rule_reproduces_labels"), 1);
  EXPECT_EQ(report.Int("exchange_stable"), 0);
  EXPECT_EQ(report.Int("best_move_row"), 2);
  EXPECT_NEAR(report.Double("best_remaining_gain"),
              std::log((9.0 / 16) / (25.0 / 48)), 1e-13);
  const api::Options options =
      StartingFrom({0, 0, 0, 1}).Set("solver", "exchange");
  EXPECT_THAT(FittedBins(sample, 2, options).labels, ElementsAre(0, 0, 1, 1));
}

TEST(Counterexample, SplitDuplicatesAreStableButFollowNoRule) {
  const Sample sample = {1, {1, 1, -1}, {0.25, 0.25, 0.5}};
  const api::Report report = CertifyLabels(sample, {0, 1, 2}, 3);
  EXPECT_EQ(report.Int("evaluated_moves"), 0);
  EXPECT_EQ(report.Int("exchange_stable"), 1);
  EXPECT_FALSE(report.Has("best_remaining_gain"));
  EXPECT_EQ(report.Int("rule_reproduces_labels"), 0);
  EXPECT_DOUBLE_EQ(BinnedOf(sample, {0, 1, 2}, 3)[0][0], 1);
  ExpectRefusal(SQ_INVALID_ARGUMENT, "2 distinct rows",
                [&] { return FittedBins(sample, 3); });
  ExpectRefusal(SQ_INVALID_ARGUMENT, "2 distinct rows",
                [&] { CertifyOptimum(sample, 3); });
}

TEST(Counterexample, TheToleranceDoesNotBoundABatch) {
  const Sample sample = {1, {-3, -1, 1, 3}};
  api::Options options = StartingFrom({0, 1, 0, 1}).Set("gain_tolerance", 1.2);
  const api::Report report = CertifyLabels(sample, {0, 1, 0, 1}, 2, options);
  EXPECT_EQ(report.Int("exchange_stable"), 1);
  EXPECT_NEAR(report.Double("best_remaining_gain"), std::log(3), 1e-13);
  EXPECT_EQ(report.Int("misplaced_rows"), 2);
  const FittedBins fit(sample, 2, options.Set("solver", "exchange"));
  EXPECT_THAT(fit.labels, ElementsAre(0, 0, 1, 1));
  EXPECT_DOUBLE_EQ(fit.report.Matrix("fisher_binned")[0][0], 16);
}

TEST(Counterexample, StableLabelsWithEqualMeansFollowNoRule) {
  const Sample sample = {1, {0, 1, 2}};
  api::Options options = StartingFrom({0, 1, 0}).Set("gain_tolerance", 0.5);
  const api::Report report = CertifyLabels(sample, {0, 1, 0}, 2, options);
  EXPECT_EQ(report.Int("exchange_stable"), 1);
  EXPECT_NEAR(report.Double("best_remaining_gain"), std::log(1.5), 1e-13);
  EXPECT_EQ(report.Int("rule_reproduces_labels"), 0);
  const FittedBins fit(sample, 2, options.Set("solver", "exchange"));
  EXPECT_DOUBLE_EQ(fit.report.Matrix("fisher_binned")[0][0], 4.5);
}

TEST(Counterexample, TheProfiledOptimumIsNotVoronoi) {
  const Sample sample = Evenly(
      2, {4, 7, -4, 55, -44, 39, 12, -65, -28, 47, -4, -65, 28, 31, 36, -49},
      8);
  api::Options options = OptionsFor(FirstColumnProfiled());
  const Bins best = LabelsIn(CertifyOptimum(sample, 3, options));
  EXPECT_THAT(Renamed(best), ElementsAre(0, 0, 1, 0, 0, 1, 2, 2));
  EXPECT_NEAR(SchurOf(sample, best, 3), 6241.0 / 984, 1e-12);

  const api::Report report = CertifyLabels(sample, best, 3, options);
  EXPECT_EQ(report.Int("exchange_stable"), 1);
  EXPECT_EQ(report.Int("misplaced_rows"), 2);
  EXPECT_NEAR(report.Double("maximum_voronoi_violation"), 2862.0 / 3239, 1e-12);
  EXPECT_LE(report.Double("maximum_bound_excess"), 0);

  const FittedBins fit(sample, 3,
                       StartingFrom(best, options.Set("free_labels", 1)));
  EXPECT_EQ(fit.labels, best);
  EXPECT_NE(RefusalOf([&] {
              api::Make<api::Rule>(sq_partition_rule, fit.partition);
            }).status,
            SQ_OK);
}

TEST(Counterexample, ACeilingCanStandOverNothing) {
  const Sample sample = Evenly(3, {3, 1, 0, -1, -2, 1, -1, 1, -2, -1, 0, 1});
  ForEachLabelling(4, 3, [&](const Bins& labels) {
    EXPECT_FALSE(
        ProfileOf(sample, labels, 3).DoubleOrNan("profiled_retention") > 0);
  });
  const api::Options options = OptionsFor(FirstColumnProfiled());
  EXPECT_NEAR(
      CertifyCeiling(sample, 3, options).Double("efficient_score_ceiling"),
      (81.0 / 50) / (9.0 / 5), 1e-12);
  ExpectRefusal(SQ_REFUSED, "singular",
                [&] { CertifyOptimum(sample, 3, options); });
  EXPECT_NEAR(BestSchur(sample, 4), 9.0 / 5, 1e-12);
}

TEST(Counterexample, ASingularDestinationIsNoGain) {
  const std::vector<double> scores = {-1, 1, 0, 0, 0.5, -1, 0.5, 0};
  EXPECT_NEAR(BestSchur(Evenly(2, scores), 3), 1.0 / 12, 1e-13);
  // At the second scale, rounding makes both determinants slightly positive.
  for (const double scale : {1.0, 0.3}) {
    const Sample sample = Mapped({2, scores}, {{scale, 0}, {0, scale}});
    EXPECT_THAT(ProfileOf(sample, {0, 1, 0, 2}, 3).WarningCodes(),
                Contains("nuisance_singular"));
    for (const Bins& best : {Bins{0, 0, 1, 2}, Bins{0, 1, 1, 2}}) {
      api::Options options = OptionsFor(FirstColumnProfiled());
      EXPECT_EQ(CertifyLabels(sample, best, 3, options).Int("exchange_stable"),
                1);
      const FittedBins fit(sample, 3,
                           StartingFrom(best, options.Set("free_labels", 1)));
      EXPECT_NEAR(SchurOf(sample, fit.labels, 3), scale * scale / 3, 1e-13);
    }
  }
}

TEST(Counterexample, TheTightestCeilingCanBeLoose) {
  const Sample sample = Evenly(2, {-1, 0, 0, -1, 1, 0});
  EXPECT_NEAR(BestSchur(sample, 2), 1.0 / 3, 1e-13);
  const api::Report report =
      CertifyCeiling(sample, 2, OptionsFor(FirstColumnProfiled()));
  EXPECT_NEAR(std::pow(report.Double("least_sigma"), -2), 0.5, 1e-13);
}

TEST(Counterexample, ManyLabellingsCanTieForTheOptimum) {
  const Sample sample = Evenly(
      2,
      {-47, -24, 1, 16, 33, 112, 49, -24, -15, -48, 65, 24, -47, 8, -39, -64},
      64);
  constexpr double kBest = 1083.0 / 4096;
  EXPECT_NEAR(BestSchur(sample, 3), kBest, 1e-13);
  int feasible = 0;
  int tied = 0;
  ForEachLabelling(8, 3, [&](const Bins& labels) {
    const api::Report report = ProfileOf(sample, labels, 3);
    if (!report.Has("profiled_retention")) return;
    ++feasible;
    if (report.Matrix("schur_binned")[0][0] < kBest - 1e-12) return;
    ++tied;
    const api::Options options =
        StartingFrom(labels, OptionsFor(FirstColumnProfiled()));
    EXPECT_EQ(CertifyOptimum(sample, 3, options).Int("incumbent_was_optimal"),
              1);
  });
  EXPECT_EQ(feasible, 964);
  EXPECT_EQ(tied, 31);
}

api::Report IntervalOf(const Sample& sample, const Bins& labels, int n_bins) {
  return api::Make<api::Report>(sq_retention_ci, MakeTable(sample),
                                labels.data(), std::ssize(labels), n_bins, 0.95,
                                nullptr);
}

TEST(Counterexample, ALostDirectionIsFlagged) {
  const Sample sample = {2, {1, 0, 1, 0}};
  const api::Report report = InformationOf(sample, {0, 0}, 1);
  EXPECT_EQ(report.Int("effective_rank"), 1);
  EXPECT_DOUBLE_EQ(report.Double("geometric_mean_retention"), 1);
  EXPECT_THAT(report.WarningCodes(), Contains("rank"));
  const api::Report interval = IntervalOf(sample, {0, 0}, 3);
  EXPECT_NE(interval.String("status"), "ok");
  EXPECT_FALSE(interval.Has("lower"));
}

TEST(Counterexample, InfluenceTermsCanCancel) {
  const Sample sample = {
      1, {2.0 / 3, 2.0 / 3, 2.0 / 3, 2, -2.0 / 3, -2.0 / 3, -2.0 / 3, -2}};
  const api::Report interval = IntervalOf(sample, {0, 0, 0, 0, 1, 1, 1, 1}, 2);
  EXPECT_EQ(interval.String("status"), "zero_variance");
  EXPECT_NEAR(interval.Double("estimate"), 0.75, 1e-13);
}

void ExpectScalarFit(const Sample& sample, const Bins& labels, double retention,
                     const api::Options& options = {}) {
  const FittedBins fit(sample, labels.back() + 1, options);
  EXPECT_EQ(fit.labels, labels);
  EXPECT_NEAR(fit.report.Double("geometric_mean_retention"), retention, 1e-6);
}

TEST(ScalarFit, LetsAnEndStandAloneAndKeepsEqualValuesTogether) {
  ExpectScalarFit({1, {-4, -1, 0, 1, 2, 40}}, {0, 0, 0, 0, 0, 1}, 0.986930);
  ExpectScalarFit({1, {-40, -2, -1, 0, 1, 4}}, {0, 1, 1, 1, 1, 1}, 0.986930);
  ExpectScalarFit({1, {-3, -3, -3, 0, 2, 2, 5}}, {0, 0, 0, 1, 1, 1, 2},
                  0.955556);
  ExpectScalarFit({1, {2, -3, 0, -3, 2, -3, 5}}, {1, 0, 1, 0, 1, 0, 2},
                  0.955556);
  ExpectScalarFit({1, {-3, 1, 2}, {7, 20, 1}}, {0, 1, 1}, 0.989053);
}

TEST(ScalarFit, TellsTheThreeFloorsApart) {
  for (const double unit : {1.0, 1e-6}) {
    Sample sample = {1, {-3, -2, -1, 0, 1, 2, 3, 12}, std::vector(8, unit)};
    sample.weights.back() *= 4;
    ExpectScalarFit(sample, {0, 0, 0, 0, 0, 0, 0, 1}, 0.953642,
                    api::Options().Set("min_bin_weight", 4 * unit));
    ExpectScalarFit(sample, {0, 0, 0, 0, 0, 1, 1, 1}, 0.783389,
                    api::Options().Set("min_bin_rows", 3));
    ExpectScalarFit(sample, {0, 0, 0, 0, 1, 1, 1, 1}, 0.704589,
                    api::Options().Set("min_bin_effective_rows", 2.5));
    ExpectRefusal(SQ_INFEASIBLE, "min_bin_rows", [&] {
      return FittedBins(sample, 2, api::Options().Set("min_bin_rows", 5));
    });
  }
}

TEST(ScalarFit, CountsTheChosenClassAndPlacesByAbsoluteWeight) {
  ExpectScalarFit({1,
                   {0, 0.02, 0.1, 0.2, 0.3, 0.4, 0.9, 0.95},
                   {50, 50, 10, 10, 10, 10, 0.5, 0.5}},
                  {0, 0, 1, 1, 2, 2, 2, 2}, 0.890227,
                  api::Options()
                      .SetInts("classes", {0, 0, 0, 0, 0, 0, 1, 1})
                      .SetInts("floor_classes", {0})
                      .Set("min_bin_rows", 2));
  ExpectScalarFit({1, {-2, -1, 1, 2}, {3, 3, -1, 4}}, {0, 0, 1, 1}, 0.994444,
                  api::Options().Set("weight_kind", "signed"));
}

TEST(ScalarFit, KeepsItsDigitsUnderALargeOffset) {
  Sample sample = {1, {0, 1, 2, 10, 11, 12}};
  for (double& score : sample.scores) score += 1e7;
  const FittedBins fit(sample, 2, api::Options().Set("model", "intensity"));
  EXPECT_THAT(fit.labels, ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_NEAR(fit.report.Matrix("information_loss")[0][0], 4, 1e-9);
  EXPECT_THAT(FittedBins(sample, 2, api::Options().Set("model", "normalized"))
                  .report.WarningCodes(),
              Contains("closure"));
}

}  // namespace
}  // namespace scorequant::test
