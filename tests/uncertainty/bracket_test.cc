#include "uncertainty/bracket.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "support/oracle.h"
#include "support/sample.h"

namespace scorequant::test {
namespace {

api::Report BracketOf(const Sample& sample, const Bins& labels, int n_bins,
                      const sq_options* options) {
  return InformationOf(sample, labels, n_bins, options).Child("bracket");
}

Bins Octants(const Sample& sample) {
  Bins labels(sample.rows());
  for (int64_t i = 0; i < sample.rows(); ++i) {
    for (int j = 0; j < 3; ++j) labels[i] += sample.at(i, j) > 0 ? 1 << j : 0;
  }
  return labels;
}

// The true scores, and their mean squared distance from the estimate.
std::pair<Sample, double> Perturbed(const Sample& estimate, double size,
                                    uint64_t seed) {
  const Sample noise = GaussianSample(estimate.rows(), 3, seed);
  const Sample per_bin = GaussianSample(8, 3, seed + 1);
  const Bins labels = Octants(estimate);
  Sample truth = estimate;
  double squares = 0;
  double total = 0;
  for (int64_t i = 0; i < truth.rows(); ++i) {
    for (int j = 0; j < 3; ++j) {
      const double error =
          size * (seed % 2 == 0 ? noise.at(i, j) : per_bin.at(labels[i], j));
      truth.at(i, j) += error;
      squares += truth.weight(i) * error * error;
    }
    total += truth.weight(i);
  }
  return {truth, squares / total};
}

TEST(Bracket, HoldsOnRandomInstancesForEveryCriterion) {
  for (int seed = 0; seed < 200; ++seed) {
    const Sample estimate = GaussianSample(60, 3, seed);
    const Bins labels = Octants(estimate);
    const auto [truth, mse] =
        Perturbed(estimate, 0.002 * (seed + 1), 1000 + seed);
    for (const Goal& goal : {Goal{"d"}, Goal{"trace"}, Goal{"profiled", {1}}}) {
      const api::Report bracket =
          BracketOf(estimate, labels, 8,
                    api::Options()
                        .Set("score_mse", mse)
                        .Set("criterion", goal.criterion)
                        .SetInts("interest",
                                 {goal.interest.begin(), goal.interest.end()}));
      const double delivered = OracleRetention(truth, labels, 8, goal);
      ASSERT_LE(bracket.Double("lower"), delivered) << seed << goal.criterion;
      ASSERT_GE(bracket.Double("upper"), delivered) << seed << goal.criterion;
    }
  }
}

// Scores at the angle A from the bins' span: cos A (-1, -1, 1, 1) + sin A (-1,
// 1, -1, 1). Turning them by asin(eps) and shrinking them has the error eps.
TEST(Bracket, BothEndsAreAttained) {
  const auto at_angle = [](double angle, double length) {
    const double c = length * std::cos(angle);
    const double s = length * std::sin(angle);
    return Sample{1, {-c - s, -c + s, c - s, c + s}};
  };
  const Bins labels = {0, 0, 1, 1};
  const Sample estimate = at_angle(0.6, 5);
  for (const double turn : {0.2, -0.2}) {
    const Sample truth = at_angle(0.6 + turn, 5 * std::cos(turn));
    double mse = 0;
    for (int i = 0; i < 4; ++i) {
      mse += std::pow(truth.at(i, 0) - estimate.at(i, 0), 2) / 4;
    }
    EXPECT_NEAR(
        BracketOf(estimate, labels, 2, api::Options().Set("score_mse", mse))
            .Double(turn > 0 ? "lower" : "upper"),
        OracleRetention(truth, labels, 2), 1e-12);
  }
}

// The estimate is the true score's mean over each pair of rows.
TEST(Bracket, CalibratedScoresAttainTheirLowerEnd) {
  const Sample estimate{1, {-3, -3, -1, -1, 1, 1, 3, 3}};
  const Sample truth{1, {-4, -2, -2, 0, 0, 2, 2, 4}};
  const Bins labels = {0, 0, 0, 0, 1, 1, 1, 1};
  EXPECT_NEAR(BracketOf(estimate, labels, 2, api::Options().Set("score_mse", 1))
                  .Double("calibrated_lower"),
              OracleRetention(truth, labels, 2), 1e-12);
}

TEST(Bracket, SaysNothingThatItCannotProve) {
  const Bins labels = {0, 0, 1, 1, 2, 2};
  EXPECT_FALSE(InformationOf(SixRows(), labels, 3).Has("bracket"));
  const auto ends = [&](const Sample& sample, const char* claim, double value) {
    const api::Report bracket =
        BracketOf(sample, labels, 3, api::Options().Set(claim, value));
    return std::vector{bracket.Double("lower"), bracket.Double("upper")};
  };
  EXPECT_THAT(ends(SixRows(), "score_error", 0),
              testing::Each(testing::DoubleNear(0.983870, 1e-6)));
  EXPECT_THAT(ends(SixRows(), "score_error", 1), testing::ElementsAre(0, 1));
  EXPECT_THAT(
      ends(Mapped(SixRows(), {{1, 0, 1}, {0, 1, 1}}), "score_mse", 1e-6),
      testing::ElementsAre(0, 1));
  EXPECT_FALSE(
      BracketOf(
          {1, {-1, 1, 3}, {10, 10, -1}}, {0, 1, 1}, 2,
          api::Options().Set("weight_kind", "signed").Set("score_error", 0.1))
          .Has("lower"));
}

TEST(Bracket, TheFloorHoldsForAnySpectrumWithThatMean) {
  // In one dimension it is cos^2(A + turn), with cos A = 0.8, sin turn = 0.6.
  EXPECT_NEAR(TrueRetentionFloor(CriterionKind::kD, 0.64, 1, 0.6), 0.28 * 0.28,
              1e-14);
  for (const double low : {0.05, 0.3, 0.8, 0.95}) {
    for (const double high : {low, 0.97, 1.0}) {
      Information reported;
      reported.rank = 2;
      reported.retained_eigenvalues = {low, high};
      reported.geometric_retention = std::sqrt(low * high);
      const Bracket bracket = BracketRetention(reported, 0.1);
      const double geometric = TrueRetentionFloor(
          CriterionKind::kD, reported.geometric_retention, 2, 0.1);
      EXPECT_LE(geometric, bracket.geometric.lower + 1e-12);
      EXPECT_LE(
          TrueRetentionFloor(CriterionKind::kTrace, (low + high) / 2, 2, 0.1),
          bracket.arithmetic.lower + 1e-12);
    }
  }
}

}  // namespace
}  // namespace scorequant::test
