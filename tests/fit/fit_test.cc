#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/awkward.h"
#include "support/fitted.h"
#include "support/oracle.h"
#include "support/simd_targets.h"

namespace scorequant::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

api::Options Iterative() { return api::Options().Set("solver", "exchange"); }

TEST(Fit, BruteForceConfirmsStabilityOnEveryTarget) {
  ForEachSimdTarget([] {
    for (int kind = 0; kind < kAwkwardKinds; ++kind) {
      SCOPED_TRACE(kind);
      const int columns = 1 + kind % 4;
      const int n_bins = 5 + kind;
      const Sample sample = AwkwardSample(kind, 1501, columns, kind);
      const Fitted fit(sample, n_bins,
                       Iterative().Set("restarts", 2).Set("swaps", 4));
      const double gain = OracleBestGain(sample, fit.labels, n_bins, {}, true);
      EXPECT_TRUE(fit.stable());
      EXPECT_LE(gain, 1e-10);
      EXPECT_NEAR(fit.report.Double("best_remaining_gain"), gain, 1e-12);
      EXPECT_EQ(fit.Predicted(sample), fit.labels);
    }
  });
}

// Enough rows for the search to work on samples and active sets.
TEST(Fit, ManyRowsKeepTheOptimumOfAGaussianOnEveryTarget) {
  const Sample sample = GaussianSample(20000, 2, 1);
  ForEachSimdTarget([&] {
    for (const char* effort : {"full", "quick"}) {
      const Fitted fit(sample, 4,
                       api::Options()
                           .Set("effort", effort)
                           .Set("restarts", 1)
                           .Set("swaps", 0));
      EXPECT_EQ(fit.Predicted(sample), fit.labels);
      EXPECT_NEAR(fit.retention(), OracleRetention(sample, fit.labels, 4),
                  1e-10);
      // Quadrants keep 2 / pi.
      EXPECT_NEAR(fit.retention(), 2 / std::numbers::pi, 0.01);
    }
  });
}

// The metric works on eight columns or bins at a time, and then on the rest.
TEST(Fit, BruteForceConfirmsStabilityWithManyColumns) {
  for (const int columns : {8, 11, 17}) {
    SCOPED_TRACE(columns);
    const int n_bins = columns + 2;
    const Sample sample = GaussianSample(200, columns, columns);
    const Fitted fit(sample, n_bins, api::Options().Set("swaps", 0));
    const double gain = OracleBestGain(sample, fit.labels, n_bins);
    EXPECT_LE(gain, 1e-10);
    EXPECT_NEAR(fit.report.Double("best_remaining_gain"), gain, 1e-12);
    EXPECT_EQ(fit.Predicted(sample), fit.labels);
  }
}

// It is nearest to its own mean, but a light bin would follow it at little
// cost.
TEST(Fit, AHeavyRowMovesToALightBin) {
  Sample sample{1, {0.99, 1.01}, {1, 1}};
  std::vector<int64_t> start = {1, 1};
  for (int i = 0; i < 2000; ++i) {
    sample.scores.push_back(10 * (i % 2) + 1e-5 * i);
    sample.weights.push_back(1);
    start.push_back(2 * (i % 2));
  }
  sample.scores.push_back(0.3);
  sample.weights.push_back(100);
  start.push_back(0);
  ASSERT_GT(OracleBestGain(sample, {start.begin(), start.end()}, 3), 1e-5);
  const Fitted fit(sample, 3, Iterative().SetInts("initial_labels", start));
  EXPECT_TRUE(fit.stable());
  EXPECT_LE(OracleBestGain(sample, fit.labels, 3), 1e-10);
}

TEST(Fit, LargeTablesAreStableOverAllRows) {
  for (const int kind : {1, 2, 3, 4}) {
    SCOPED_TRACE(kind);
    const Sample sample = AwkwardSample(kind, 160000, 2, kind);
    const Fitted fit(sample, 5, api::Options().Set("threads", 2));
    EXPECT_TRUE(fit.stable());
    EXPECT_LE(OracleBestGain(sample, fit.labels, 5), 1e-10);
    EXPECT_EQ(fit.Predicted(sample), fit.labels);
  }
}

TEST(Fit, ManyColumnsAndManyBinsConverge) {
  for (const auto& [columns, n_bins] : {std::pair(24, 30), std::pair(2, 300)}) {
    const Sample sample = GaussianSample(600, columns, 5);
    const Fitted fit(sample, n_bins, api::Options().Set("swaps", 0));
    EXPECT_EQ(fit.report.String("stop_reason"), "converged");
    EXPECT_TRUE(fit.stable());
    EXPECT_THAT(fit.report.Ints("bin_counts"), testing::Each(testing::Gt(0)));
  }
}

TEST(Fit, TinyTablesReachTheEnumeratedOptimum) {
  for (int seed = 0; seed < 120; ++seed) {
    const int columns = 1 + seed % 3;
    const int n_bins = columns + 1;
    const Sample sample = AwkwardSample(seed % 2, 7 + seed % 3, columns, seed);
    Goal goal;
    if (seed % 4 == 1) goal.criterion = "trace";
    if (seed % 5 == 2) goal.outside.assign(size_t{1} * columns * columns, 1.5);
    const Fitted fit(sample, n_bins,
                     Iterative()
                         .Set("criterion", goal.criterion)
                         .SetDoubles("outside_information", goal.outside));
    EXPECT_NEAR(fit.report.Double("objective"),
                OracleBestObjective(sample, n_bins, goal), 1e-9)
        << seed;
  }
}

TEST(Fit, TheTraceCriterionIsStableAndNeedsNoSpareBins) {
  const Sample sample = AwkwardSample(1, 3000, 3, 1);
  const Fitted fit(
      sample, 2,
      api::Options().Set("criterion", "trace").Set("model", "normalized"));
  EXPECT_LE(OracleBestGain(sample, fit.labels, 2, {"trace"}), 1e-10);
  EXPECT_NEAR(fit.retention(),
              OracleRetention(sample, fit.labels, 2, {"trace"}), 1e-12);
}

TEST(Fit, ThreadsDoNotChangeABit) {
  Sample grid{2, {}};
  for (int x = -50; x <= 50; ++x) {
    for (int y = -50; y <= 50; ++y)
      grid.scores.insert(grid.scores.end(), {1.0 * x, 1.0 * y});
  }
  for (const Sample& sample : {grid, AwkwardSample(1, 140000, 3, 2)}) {
    const Fitted alone(sample, 4);
    for (const int threads : {2, 3, 7}) {
      const Fitted fit(sample, 4, api::Options().Set("threads", threads));
      EXPECT_EQ(fit.labels, alone.labels);
      EXPECT_EQ(fit.RuleText(), alone.RuleText());
      EXPECT_EQ(fit.report.Json(), alone.report.Json());
    }
  }
}

TEST(Fit, RefusesMoreBinsThanDistinctRows) {
  Sample sample{1, std::vector<double>(28, 1.0)};
  std::fill_n(sample.scores.begin(), 7, -3.0);
  sample.scores.back() = 2;
  for (const api::Options& options : {api::Options(), Iterative()}) {
    EXPECT_THAT(RefusalOf([&] { Fitted(sample, 5, options).stable(); }).message,
                HasSubstr("3 distinct rows"));
    EXPECT_NEAR(Fitted(sample, 3, options).retention(), 1, 1e-15);
    EXPECT_NEAR(Fitted(sample, 2, options).retention(), 0.989053, 1e-6);
  }
  sample.scores.resize(150000, 1.0);
  EXPECT_THAT(RefusalOf([&] { Fitted(sample, 4).stable(); }).message,
              HasSubstr("3 distinct rows"));
  EXPECT_NEAR(Fitted(sample, 3, Iterative()).retention(), 1, 1e-12);
}

TEST(Fit, RefillsABinThatTheStartLeavesEmpty) {
  const Sample sample{1, {-5, 1, 4}};
  const Fitted fit(sample, 3,
                   api::Options().SetInts("initial_labels", {0, 0, 1}));
  EXPECT_THAT(fit.labels, ElementsAre(0, 1, 2));
  EXPECT_NEAR(fit.retention(), 1, 1e-15);
}

TEST(Fit, ReseedsAStartThatIsSingular) {
  const Sample sample{2, {1, 1, 1, -1, 0, 1, 0, -1, -1, 1, -1, -1}};
  const Bins by_column = {0, 0, 1, 1, 2, 2};
  ASSERT_TRUE(std::isinf(OracleObjective(sample, by_column, 3)));
  const Fitted fit(
      sample, 3, api::Options().SetInts("initial_labels", {0, 0, 1, 1, 2, 2}));
  EXPECT_TRUE(fit.stable());
  EXPECT_GT(fit.retention(), 0.5);
}

TEST(Fit, ACappedFitStillEndsInItsRule) {
  for (const Sample& sample : {SixRows(), GaussianSample(50000, 2, 3)}) {
    const Fitted fit(sample, 3, api::Options().Set("max_iterations", 1));
    EXPECT_EQ(fit.report.String("stop_reason"), "max_iterations");
    EXPECT_EQ(fit.Predicted(sample), fit.labels);
    EXPECT_NEAR(fit.retention(), OracleRetention(sample, fit.labels, 3), 1e-12);
    EXPECT_EQ(fit.stable(),
              OracleBestGain(sample, fit.labels, 3, {}, true) <= 1e-10);
  }
}

TEST(Fit, TheHistoryRisesFromTheInitialLabelsToTheObjective) {
  const Sample sample = GaussianSample(5000, 2, 4);
  Bins start(sample.rows());
  for (int64_t i = 0; i < sample.rows(); ++i) {
    start[i] = (sample.at(i, 0) > 1 ? 1 : 0) + (sample.at(i, 1) > 1 ? 2 : 0);
  }
  const Fitted fit(
      sample, 4,
      api::Options().SetInts("initial_labels", {start.begin(), start.end()}));
  const std::vector<double> history = fit.report.Doubles("objective_history");
  EXPECT_NEAR(history.front(), OracleObjective(sample, start, 4), 1e-12);
  EXPECT_NEAR(history.back(), OracleObjective(sample, fit.labels, 4), 1e-12);
  EXPECT_EQ(std::ranges::adjacent_find(history, std::greater_equal()),
            history.end());
}

TEST(Fit, ALargeOffsetCancelsNothing) {
  const std::vector<float> scores = {1e7F,      1e7F + 1,  1e7F + 2,
                                     1e7F + 10, 1e7F + 11, 1e7F + 12};
  for (api::Options options : {api::Options(), Iterative()}) {
    options.Set("model", "intensity");
    const auto partition = api::Make<api::Partition>(
        sq_partition_create,
        api::Make<api::Table>(sq_table_create_float, scores.data(), 6, 1, 1, 1,
                              nullptr, options),
        2, options);
    Bins labels(6);
    api::Check(sq_partition_labels, partition, labels.data(), 6);
    EXPECT_THAT(labels, ElementsAre(0, 0, 0, 1, 1, 1));
    EXPECT_DOUBLE_EQ(api::Make<api::Report>(sq_partition_report, partition)
                         .Matrix("information_loss")[0][0],
                     4);
  }
}

TEST(Fit, NeighbouringNumbersStayApart) {
  for (const double next : {1 + 0x1p-23, std::nextafter(1.0, 2.0)}) {
    for (const api::Options& options : {api::Options(), Iterative()}) {
      const Sample sample{1, {1, next}};
      const Fitted fit(sample, 2, options);
      EXPECT_THAT(fit.labels, ElementsAre(0, 1));
      EXPECT_EQ(fit.Predicted(sample), fit.labels);
    }
  }
}

TEST(Fit, UnitsAndLostDirectionsDoNotMatter) {
  for (const Grid& map :
       {Grid{{1e9, 0}, {0, 1e-9}}, Grid{{1e150, 0}, {0, 1e-150}},
        Grid{{1, 0, 0}, {0, 1, 0}}, Grid{{1, 0, 1}, {0, 1, 1}}}) {
    for (const double weight : {1e-30, 1.0, 1e30}) {
      Sample sample = Mapped(SixRows(), map);
      sample.weights.assign(6, weight);
      const Fitted fit(sample, 3);
      EXPECT_THAT(Renamed(fit.labels), ElementsAre(0, 0, 1, 1, 2, 2));
      EXPECT_NEAR(fit.retention(), 0.983870, 1e-6);
      EXPECT_EQ(fit.report.Int("effective_rank"), 2);
    }
  }
}

TEST(Fit, TheBinsNeededDependOnTheModel) {
  Sample sample = SixRows();
  EXPECT_EQ(RefusalOf([&] { Fitted(sample, 1).stable(); }).status, SQ_REFUSED);
  EXPECT_THAT(RefusalOf([&] { Fitted(sample, 2).stable(); }).message,
              HasSubstr("need at least 3 bins"));
  for (double& score : sample.scores) score += 0.01;
  EXPECT_THAT(Fitted(sample, 2).report.WarningCodes(),
              Contains("bins_equal_rank"));
  auto normalized = api::Options().Set("model", "normalized");
  EXPECT_EQ(RefusalOf([&] { Fitted(sample, 2, normalized).stable(); }).status,
            SQ_REFUSED);
  normalized.SetDoubles("outside_information", {1, 0, 0, 1});
  EXPECT_GT(Fitted(sample, 2, normalized).retention(), 0);
}

TEST(Fit, ScoresOnALineGetExactIntervals) {
  // Two intensity scores obey 3 s_0 + 2 s_1 = 1.
  Sample sample{2, {}};
  for (const double s : {0.0, 0.01, 0.02, 0.1, 0.12, 0.3, 0.33, 0.5}) {
    sample.scores.insert(sample.scores.end(), {(1 - 2 * s) / 3, s});
  }
  const Fitted fit(sample, 3, api::Options().Set("model", "intensity"));
  EXPECT_EQ(fit.report.String("solver"), "scalar_dp");
  EXPECT_NEAR(fit.report.Double("objective"), OracleBestObjective(sample, 3),
              1e-12);
  EXPECT_EQ(fit.Predicted(sample), fit.labels);
}

// The midpoints are -5/6 and 19/6.
TEST(Fit, EdgesAreShortDecimalsMidwayBetweenTheMeans) {
  for (const api::Options& options : {api::Options(), Iterative()}) {
    EXPECT_THAT(Fitted({1, {-3, -3, -3, 0, 2, 2, 5}}, 3, options)
                    .report.Doubles("bin_edges"),
                ElementsAre(DoubleNear(-0.83, 1e-12), DoubleNear(3.17, 1e-12)));
  }
}

TEST(Fit, BinsOutOfOrderAlongTheLineHaveNoEdges) {
  // The first column decides the bins' numbers, and is constant but for noise.
  Sample sample = GaussianSample(500, 2, 1);
  for (int64_t i = 0; i < sample.rows(); ++i)
    sample.at(i, 0) = 1 + 1e-8 * sample.at(i, 0);
  const Fitted fit(sample, 7);
  std::vector<double> means;
  for (const auto& mean : fit.report.Matrix("bin_means"))
    means.push_back(mean[1]);
  ASSERT_FALSE(std::ranges::is_sorted(means) ||
               std::ranges::is_sorted(means, std::greater()));
  EXPECT_EQ(fit.report.String("solver"), "scalar_dp");
  EXPECT_FALSE(fit.report.Has("edge_column"));
}

TEST(Fit, AParameterThatIsKnownFromOutsideIsNotCut) {
  for (const double size : {1.0, 0.0}) {
    for (const int known : {0, 1}) {
      Sample sample = GaussianSample(500, 2, 2);
      for (int64_t i = 0; i < sample.rows(); ++i) sample.at(i, known) *= size;
      std::vector<double> outside(4);
      outside[known == 0 ? 0 : 3] = 1e18;
      // One direction keeps everything, and four bins keep 0.88 of the other.
      EXPECT_NEAR(
          Fitted(sample, 4,
                 api::Options().SetDoubles("outside_information", outside))
              .retention(),
          std::sqrt(0.88), 0.02);
    }
  }
}

TEST(Fit, WarnsIfOutsideInformationLeavesADirectionToNoise) {
  const auto codes = [](int n_bins) {
    return Fitted(GaussianSample(500, 3, 3), n_bins,
                  api::Options()
                      .Set("model", "normalized")
                      .SetDoubles("outside_information",
                                  {0, 0, 0, 0, 0, 0, 0, 0, 10}))
        .report.WarningCodes();
  };
  EXPECT_THAT(codes(2), Contains("too_few_cells"));
  EXPECT_THAT(codes(3), testing::Not(Contains("too_few_cells")));
}

TEST(Fit, RowsWithoutWeightDoNotChangeALargeFit) {
  const Sample sample = GaussianSample(101000, 3, 4);
  Sample padded = sample;
  padded.scores.insert(padded.scores.begin(), 15000, 0.5);
  padded.weights.insert(padded.weights.begin(), 5000, 0);
  EXPECT_EQ(Fitted(padded, 8).RuleText(), Fitted(sample, 8).RuleText());
}

TEST(Fit, TheGainOfARowThatOutweighsItsBinIsReported) {
  // The light row holds half of the information, and alone it would keep it.
  const Sample sample{1, {1, 1e10, 1.1}, {1, 2e-20, 1}};
  const Fitted fit(sample, 2,
                   api::Options()
                       .SetInts("initial_labels", {0, 0, 1})
                       .Set("max_iterations", 1));
  const double gain = OracleObjective(sample, {0, 1, 0}, 2) -
                      OracleObjective(sample, fit.labels, 2);
  EXPECT_EQ(fit.stable(), gain <= 1e-10);
  EXPECT_NEAR(std::max(0.0, fit.report.Double("best_remaining_gain")), gain,
              1e-9);
}

TEST(Fit, RefusesASolverThatDoesNotSuit) {
  const auto refusal = [](const api::Options& options) {
    return RefusalOf([&] { Fitted(SixRows(), 3, options).stable(); }).message;
  };
  EXPECT_THAT(refusal(api::Options().Set("solver", "scalar_dp")),
              HasSubstr("one-dimensional"));
  EXPECT_THAT(refusal(api::Options().Set("free_labels", 1)),
              HasSubstr("profiled"));
  EXPECT_THAT(refusal(api::Options().Set("criterion", "profiled")),
              HasSubstr("interest"));
  EXPECT_THAT(refusal(api::Options().SetInts("initial_labels", {0, 1})),
              HasSubstr("initial_labels has 2 values"));
}

}  // namespace
}  // namespace scorequant::test
