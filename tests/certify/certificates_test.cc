#include "certify/certificates.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace scorequant::test {
namespace {

Bins RoundRobin(int64_t rows, int n_bins) {
  Bins labels(rows);
  for (int64_t i = 0; i < rows; ++i) labels[i] = i % n_bins;
  return labels;
}

TEST(CertifyLabels, FindsTheMoveThatBruteForceFinds) {
  int unstable = 0;
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const auto [sample, n_bins, goal] = SmallProblem(seed, 14);
    Bins labels = RoundRobin(14, n_bins);
    const int declared =
        n_bins + (seed % 13 == 0 || n_bins == 1);  // One empty.
    const api::Report report =
        CertifyLabels(sample, labels, declared, OptionsFor(goal));
    const double gain = OracleBestGain(sample, labels, declared, goal);
    EXPECT_NEAR(report.Double("best_remaining_gain"), gain, 1e-7);
    EXPECT_NEAR(report.Double("retention"),
                OracleRetention(sample, labels, declared, goal), 1e-9);
    ASSERT_EQ(report.Int("exchange_stable"), gain <= 1e-10);
    if (gain <= 1e-10) continue;
    ++unstable;
    const double before = OracleObjective(sample, labels, declared, goal);
    labels[report.Int("best_move_row")] = report.Int("best_move_bin");
    EXPECT_NEAR(OracleObjective(sample, labels, declared, goal) - before, gain,
                1e-7);
    if (report.Has("guaranteed_violation_gain")) {
      EXPECT_LE(report.Double("guaranteed_violation_gain"),
                report.Double("maximum_violation_gain") + 1e-7);
    }
  }
  EXPECT_GT(unstable, 150);
}

TEST(CertifyLabels, EvaluatesMovesWithSignedWeights) {
  Sample sample = GaussianSample(30, 2, 4);
  for (const int i : {1, 8, 15}) sample.weights[i] *= -0.5;
  const Bins labels = RoundRobin(30, 3);
  const api::Report report = CertifyLabels(
      sample, labels, 3, api::Options().Set("weight_kind", "signed"));
  EXPECT_NEAR(report.Double("best_remaining_gain"),
              OracleBestGain(sample, labels, 3), 1e-9);
  EXPECT_FALSE(report.Has("guaranteed_violation_gain"));
}

TEST(CertifyLabels, PassesAFitAndFindsARowOutOfPlace) {
  const Sample sample = GaussianSample(20000, 2, 1);
  Bins labels = FittedBins(sample, 5).labels;
  const api::Report fitted = CertifyLabels(sample, labels, 5);
  EXPECT_EQ(fitted.Int("exchange_stable"), 1);
  EXPECT_EQ(fitted.Int("rule_reproduces_labels"), 1);
  EXPECT_EQ(fitted.Int("evaluated_moves"), 80000);
  EXPECT_LT(fitted.Double("maximum_voronoi_violation"), 0);
  EXPECT_LT(fitted.Double("maximum_separation_residual"), 0);
  EXPECT_FALSE(fitted.Has("best_move_row"));

  const int right = std::exchange(labels[17000], (labels[17000] + 2) % 5);
  for (int32_t& label : labels) ++label;
  api::Options options = api::Options().Set("index_base", 1);
  const api::Report spoiled = CertifyLabels(sample, labels, 5, options);
  EXPECT_EQ(spoiled.Int("best_move_row"), 17001);
  EXPECT_EQ(spoiled.Int("best_move_bin"), right + 1);
  EXPECT_EQ(spoiled.Int("rule_reproduces_labels"), 0);
  EXPECT_EQ(CertifyLabels(sample, labels, 5, options.Set("threads", 3)).Json(),
            spoiled.Json());
}

TEST(CertifyLabels, TheMetricOfDIsTheInverseOfTheBinnedInformation) {
  const Sample sample = Mapped(SixRows(), {{1e3, 0}, {0, 1e-2}});
  const Bins labels = {0, 0, 1, 1, 2, 2};
  const Grid metric = CertifyLabels(sample, labels, 3).Matrix("metric");
  const Grid b = InformationOf(sample, labels, 3).Matrix("fisher_binned");
  for (const int i : {0, 1}) {
    for (const int j : {0, 1}) {
      EXPECT_NEAR(metric[i][0] * b[0][j] + metric[i][1] * b[1][j], i == j,
                  1e-9);
    }
  }
}

TEST(CertifyOptimum, AgreesWithEnumeration) {
  int improved = 0;
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const auto [sample, n_bins, goal] = SmallProblem(seed, 6 + seed % 4);
    const api::Options options =
        seed % 4 == 3
            ? OptionsFor(goal)
            : StartingFrom(RoundRobin(sample.rows(), n_bins), OptionsFor(goal));
    const api::Report report = CertifyOptimum(sample, n_bins, options);
    const Bins labels = LabelsIn(report);
    EXPECT_EQ(report.String("status"), "optimal");
    EXPECT_NEAR(OracleObjective(sample, labels, n_bins, goal),
                OracleBestObjective(sample, n_bins, goal), 1e-9);
    EXPECT_NEAR(report.Double("retention"),
                OracleRetention(sample, labels, n_bins, goal), 1e-9);
    EXPECT_NEAR(report.Double("gap"), 0, 1e-9);
    EXPECT_TRUE(std::ranges::is_sorted(
        InformationOf(sample, labels, n_bins).Matrix("bin_means")));
    improved += report.Int("incumbent_was_optimal") == 0;
  }
  EXPECT_GT(improved, 200);
}

TEST(CertifyOptimum, ASpentBudgetLeavesAValidGap) {
  const Sample sample = GaussianSample(20, 2, 3);
  api::Options options = StartingFrom(RoundRobin(20, 3));
  const api::Report whole = CertifyOptimum(sample, 3, options);
  const int64_t nodes = whole.Int("nodes_explored");
  for (const int64_t budget : {int64_t{1}, int64_t{25}, nodes / 2, nodes - 1}) {
    const api::Report part =
        CertifyOptimum(sample, 3, options.Set("max_nodes", budget));
    EXPECT_EQ(part.String("status"), "budget_exhausted");
    EXPECT_EQ(part.Int("nodes_explored"), budget);
    EXPECT_GT(part.Double("gap"), 0);
    EXPECT_GE(part.Double("upper_bound"), whole.Double("retention"));
    EXPECT_NE(part.DoubleOrNan("incumbent_was_optimal"), 1);
  }
  EXPECT_EQ(CertifyOptimum(sample, 3, options.Set("max_nodes", nodes)).Json(),
            whole.Json());
}

TEST(CertifyOptimum, ASpentBudgetMayLeaveNoLabels) {
  const api::Report report = CertifyOptimum(
      SixRows(), 3, StartingFrom(Bins(6, 0)).Set("max_nodes", 2));
  EXPECT_EQ(report.String("status"), "budget_exhausted");
  EXPECT_FALSE(report.Has("retention"));
  EXPECT_GE(report.Double("upper_bound"), 0.98387);
}

TEST(CertifyOptimum, ProvesFortyEightGaussianRows) {
  const Sample sample = GaussianSample(48, 2, 0);
  const api::Report report = CertifyOptimum(sample, 3);
  EXPECT_EQ(report.String("status"), "optimal");
  EXPECT_LE(OracleBestGain(sample, LabelsIn(report), 3), 1e-10);
}

TEST(CertifyOptimum, CanBeCancelledInTheSearch) {
  const api::Options options = StartingFrom(RoundRobin(300, 3));
  const sq_progress_fn in_search = [](const char* stage, double, void*) {
    return static_cast<int32_t>(std::string(stage) == "branch and bound");
  };
  api::Check(sq_options_set_progress, options, in_search, nullptr);
  ExpectRefusal(SQ_CANCELLED, "cancel",
                [&] { CertifyOptimum(GaussianSample(300, 2, 0), 3, options); });
}

TEST(CertifyCeiling, NoLabellingExceedsIt) {
  int tightened = 0;
  for (int seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    auto [sample, n_bins, goal] = SmallProblem(seed, 8);
    goal.criterion = "profiled";
    goal.interest = {seed % 7 % sample.columns};
    const api::Report report = CertifyCeiling(sample, n_bins, OptionsFor(goal));
    const double ceiling = report.Double("ceiling");
    const double best = std::exp(OracleBestObjective(sample, n_bins, goal));
    EXPECT_LE(best, ceiling + 1e-12);
    EXPECT_LE(ceiling, report.Double("efficient_score_ceiling"));
    if (sample.columns == 1) {
      EXPECT_NEAR(ceiling, best, 1e-12);
    }
    tightened += ceiling < report.Double("efficient_score_ceiling") - 1e-4;
  }
  EXPECT_GT(tightened, 100);
}

// The best binned information of s_0 - slope s_1, by enumeration.
double BestInformationAt(const Sample& sample, double slope, int n_bins) {
  const Sample line = Mapped(sample, {{1}, {-slope}});
  double unbinned = 0;
  for (int64_t i = 0; i < line.rows(); ++i) {
    unbinned += line.weight(i) * line.scores[i] * line.scores[i];
  }
  return unbinned * std::exp(OracleBestObjective(line, n_bins));
}

TEST(CertifyCeiling, ComesFromTheBestSlopeInRawUnits) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Sample sample =
        Mapped(GaussianSample(8, 2, seed), {{300, 5}, {0, 9}});
    const api::Report report =
        CertifyCeiling(sample, 2, OptionsFor(FirstColumnProfiled()));
    const double slope = report.Doubles("slopes")[1];
    const double information = std::pow(report.Double("least_sigma"), -2);
    EXPECT_NEAR(BestInformationAt(sample, slope, 2) / information, 1, 1e-10);
    for (const double step : {-8.0, -1.0, -0.1, 0.1, 1.0, 8.0}) {
      EXPECT_GT(BestInformationAt(sample, slope + step, 2) / information,
                1 - 1e-3);
    }
    const Sample line = Mapped(sample, {{1}, {-slope}});
    Bins labels;
    for (const double value : line.scores) {
      labels.push_back(value > report.Doubles("edges")[0]);
    }
    EXPECT_NEAR(OracleObjective(line, labels, 2), OracleBestObjective(line, 2),
                1e-10);
  }
}

// Max (1960): the best four levels for a normal variable lose 0.1175.
TEST(CertifyCeiling, ApproachesTheKnownLimitOnALargeTable) {
  const Sample sample = Mapped(GaussianSample(200000, 3, 2),
                               {{1, 0.5, 0}, {0.3, 1, 0.2}, {0, -1, 1}});
  EXPECT_NEAR(CertifyCeiling(sample, 4, OptionsFor(FirstColumnProfiled()))
                  .Double("ceiling"),
              1 - 0.1175, 2e-3);
}

TEST(CertifyCeiling, ARedundantNuisanceColumnIsFlaggedAndChangesNothing) {
  const Sample sample = GaussianSample(40, 2, 5);
  const api::Options options = OptionsFor(FirstColumnProfiled());
  const api::Report report =
      CertifyCeiling(Mapped(sample, {{1, 0, 0}, {0, 1, -3}}), 3, options);
  EXPECT_THAT(report.WarningCodes(), testing::ElementsAre("rank"));
  EXPECT_NEAR(report.Double("ceiling"),
              CertifyCeiling(sample, 3, options).Double("ceiling"), 1e-9);
}

// Two ranks that hold the same rows send the same bytes.
int32_t GatherFromTwins(const void* send, void* receive, int64_t bytes, void*) {
  std::memcpy(receive, send, bytes);
  std::memcpy(static_cast<char*>(receive) + bytes, send, bytes);
  return 0;
}

TEST(Certificates, OnlyThatOfLabelsRunsOverRanks) {
  const Sample half = GaussianSample(30, 2, 6);
  Sample whole = half;
  whole.scores.insert(whole.scores.end(), half.scores.begin(),
                      half.scores.end());
  whole.weights.insert(whole.weights.end(), half.weights.begin(),
                       half.weights.end());
  const api::Report alone = CertifyLabels(whole, RoundRobin(60, 3), 3);

  const api::Options options = api::Options().SetInts("interest", {0});
  api::Check(sq_options_set_ranks, options, 1, 2, GatherFromTwins, nullptr);
  const api::Report spread = CertifyLabels(half, RoundRobin(30, 3), 3, options);
  EXPECT_EQ(spread.Int("evaluated_moves"), 120);
  EXPECT_EQ(spread.Int("best_move_row"), 30 + alone.Int("best_move_row"));
  EXPECT_NEAR(spread.Double("best_remaining_gain"),
              alone.Double("best_remaining_gain"), 1e-10);
  ExpectRefusal(SQ_REFUSED, "ranks", [&] { CertifyCeiling(half, 3, options); });
  ExpectRefusal(SQ_REFUSED, "ranks", [&] { CertifyOptimum(half, 3, options); });
}

// Small integers make for ties, equal rows and singular labellings.
TEST(Certificates, HoldOnTablesOfSmallIntegers) {
  int compared = 0;
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Sample sample = {2, GaussianSample(7, 2, seed).scores};
    for (double& score : sample.scores) score = std::round(score);
    const Goal goal = seed % 3 == 0 ? Goal() : FirstColumnProfiled();
    const int n_bins = 2 + seed % 2;
    const double best = OracleBestObjective(sample, n_bins, goal);
    if (!std::isfinite(best)) continue;
    ++compared;
    const Bins labels =
        LabelsIn(CertifyOptimum(sample, n_bins, OptionsFor(goal)));
    EXPECT_NEAR(OracleObjective(sample, labels, n_bins, goal), best, 1e-9);
    if (goal.interest.empty()) continue;
    EXPECT_LE(
        std::exp(best),
        CertifyCeiling(sample, n_bins, OptionsFor(goal)).Double("ceiling") +
            1e-12);
  }
  EXPECT_GT(compared, 150);
}

TEST(Certificates, RefuseWhatTheyCannotProve) {
  const Sample six = SixRows();
  const auto first = [] { return OptionsFor(FirstColumnProfiled()); };
  ExpectRefusal(SQ_REFUSED, "floors", [&] {
    CertifyOptimum(six, 3, api::Options().Set("min_bin_rows", 2));
  });
  ExpectRefusal(SQ_INVALID_ARGUMENT, "exactly one",
                [&] { CertifyCeiling(six, 3, {}); });

  const api::Options normalized = first().Set("model", "normalized");
  ExpectRefusal(SQ_REFUSED, "need 3",
                [&] { CertifyOptimum(six, 2, normalized); });
  ExpectRefusal(SQ_REFUSED, "need 3",
                [&] { CertifyCeiling(six, 2, normalized); });
  ExpectRefusal(SQ_REFUSED, "need 3",
                [&] { CertifyLabels(six, RoundRobin(6, 2), 3, normalized); });

  Sample negative = six;
  negative.weights = {1, 1, 1, 1, 1, -0.5};
  const api::Options signs = first().Set("weight_kind", "signed");
  ExpectRefusal(SQ_REFUSED, "signed",
                [&] { CertifyOptimum(negative, 3, signs); });
  ExpectRefusal(SQ_REFUSED, "signed",
                [&] { CertifyCeiling(negative, 3, signs); });

  ExpectRefusal(SQ_REFUSED, "do not determine", [&] {
    CertifyCeiling(Mapped(six, {{1, 2}, {0, 0}}), 3, first());
  });
}

}  // namespace
}  // namespace scorequant::test
