#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <utility>
#include <vector>

#include "scores/classifier.h"

namespace scorequant::test {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

// A callback that works a row at a time.
struct RowFunction {
  static int32_t Call(const double* observations, int64_t n_rows,
                      int64_t n_columns, double* outputs, int64_t n_outputs,
                      void* user_data) {
    auto& self = *static_cast<RowFunction*>(user_data);
    self.batches.push_back(n_rows);
    if (std::ssize(self.batches) == self.failing_batch) return 7;
    for (int64_t i = 0; i < n_rows; ++i) {
      self.fill(observations + i * n_columns, outputs + i * n_outputs);
    }
    return 0;
  }

  std::function<void(const double* observation, double* outputs)> fill;
  int failing_batch = 0;
  std::vector<int64_t> batches = {};
};

api::Table Provided(RowFunction& function, const Sample& observations,
                    int n_inputs, const sq_options* options) {
  return api::Make<api::Table>(
      sq_table_from_provider, MakeTransform(n_inputs, options),
      RowFunction::Call, &function, observations.scores.data(),
      observations.rows(), observations.columns, observations.columns, 1,
      observations.weights.empty() ? nullptr : observations.weights.data(),
      options);
}

Sample Integrate(const std::vector<double>& lower,
                 const std::vector<double>& upper, int order,
                 RowFunction* density = nullptr) {
  const int d = static_cast<int>(lower.size());
  const int64_t n = std::llround(std::pow(order, d));
  Sample points{d, std::vector<double>(n * d), std::vector<double>(n)};
  api::Check(sq_quadrature, lower.data(), upper.data(), d, order,
             density != nullptr ? RowFunction::Call : nullptr, density, nullptr,
             points.scores.data(), n, d, 1, points.weights.data());
  return points;
}

double NormalDensity(double x, double sigma) {
  return std::exp(-x * x / (2 * sigma * sigma)) /
         (sigma * std::sqrt(2 * std::numbers::pi));
}

Sample NormalGrid(int order) {
  RowFunction density{
      [](const double* x, double* out) { *out = NormalDensity(*x, 1); }};
  return Integrate({-8}, {8}, order, &density);
}

TEST(Provider, AnExactPosteriorGivesTheAnalyticScoreAndStaysASurrogate) {
  const std::vector<double> priors = {0.25, 0.25, 0.5};
  RowFunction classifier{[&](const double* x, double* posteriors) {
    ExactPosteriors(*x, priors, posteriors);
  }};
  const api::Table table = Provided(classifier, {1, MixtureEvents()}, 3,
                                    MixtureOptions(priors)
                                        .Set("provenance", "exact")
                                        .Set("batch_rows", 1500));
  EXPECT_THAT(RowsOf(table).scores,
              Pointwise(DoubleNear(1e-12), MixtureScores().scores));
  EXPECT_THAT(classifier.batches, testing::ElementsAre(1500, 1500, 1000));
  EXPECT_EQ(TableReport(table).String("information_kind"),
            "supplied_score_surrogate");
}

TEST(Provider, SeesObservationsByRowInAnyStorageOrder) {
  RowFunction difference{[](const double* x, double* s) { *s = x[0] - x[1]; }};
  const auto options =
      api::Options().Set("transform_input", "scores").Set("batch_rows", 2);
  const std::vector<double> by_column = {10, 20, 30, 1, 2, 3};
  const auto table = api::Make<api::Table>(
      sq_table_from_provider, MakeTransform(1, options), RowFunction::Call,
      &difference, by_column.data(), 3, 2, 1, 3, nullptr, options);
  EXPECT_THAT(RowsOf(table).scores, testing::ElementsAre(9, 18, 27));
}

TEST(Provider, FailsCleanly) {
  const Sample observations{1, {0, 1, 2, 3, 4}};
  const auto options =
      api::Options().Set("transform_input", "scores").Set("batch_rows", 2);
  RowFunction gives_up{[](const double* x, double* s) { *s = *x; }, 2};
  const Refusal refusal =
      RefusalOf([&] { Provided(gives_up, observations, 1, options); });
  EXPECT_EQ(refusal.status, SQ_CALLBACK_FAILED);
  EXPECT_EQ(refusal.message, "the provider returned 7 for rows 2 to 3");
  EXPECT_EQ(gives_up.batches.size(), 2);

  RowFunction skips_a_row{[](const double* x, double* s) {
    if (*x != 3) *s = *x;
  }};
  EXPECT_EQ(RefusalOf([&] {
              Provided(skips_a_row, observations, 1, options);
            }).message,
            "row 3, column 0: the score is missing or NaN");
}

// For x ~ N(0, exp(2 theta)) at theta = 0, whose score is x^2 - 1. The
// classifier was trained with the share `plus` of events at +delta.
api::Table LogScaleTable(const Sample& x, double delta, double plus,
                         double declared_plus) {
  RowFunction classifier{[=](const double* at, double* pair) {
    const double low = (1 - plus) * NormalDensity(*at, std::exp(-delta));
    const double high = plus * NormalDensity(*at, std::exp(delta));
    pair[0] = low / (low + high);
    pair[1] = high / (low + high);
  }};
  return Provided(
      classifier, x, 2,
      api::Options()
          .Set("transform_input", "central")
          .Set("deltas", delta)
          .SetDoubles("priors", {1 - declared_plus, declared_plus}));
}

TEST(CentralLogRatio, BiasFallsFourfoldWhenDeltaHalves) {
  const Sample x = NormalGrid(60);
  const auto bias = [&](double delta) {
    const Sample scores = RowsOf(LogScaleTable(x, delta, 0.6, 0.6));
    double squares = 0;
    for (int64_t i = 0; i < x.rows(); ++i) {
      const double exact = x.at(i, 0) * x.at(i, 0) - 1;
      squares += x.weight(i) * std::pow(scores.at(i, 0) - exact, 2);
    }
    return std::sqrt(squares);
  };
  EXPECT_NEAR(bias(0.2) / bias(0.1), 4, 0.05);
}

TEST(CentralLogRatio, AnUndeclaredSplitTripsTheClosureCheck) {
  const Sample x{1, GaussianSample(2000, 1, 3).scores};
  EXPECT_EQ(
      TableReport(LogScaleTable(x, 0.1, 0.6, 0.6)).String("closure.status"),
      "passed");
  const api::Report undeclared = TableReport(LogScaleTable(x, 0.1, 0.6, 0.5));
  EXPECT_THAT(undeclared.WarningCodes(), testing::ElementsAre("closure"));
  EXPECT_THAT(undeclared.String("closure.summary"),
              HasSubstr("training split"));
}

TEST(Quadrature, HasTheKnownThreePointRule) {
  const Sample rule = Integrate({-1}, {1}, 3);
  EXPECT_THAT(rule.scores, Pointwise(DoubleNear(1e-15),
                                     {-std::sqrt(0.6), 0.0, std::sqrt(0.6)}));
  EXPECT_THAT(rule.weights,
              Pointwise(DoubleNear(1e-15), {5.0 / 9, 8.0 / 9, 5.0 / 9}));
}

TEST(Quadrature, IsExactUpToDegreeTwiceTheOrderLessOne) {
  for (const int order : {1, 2, 5, 16, 101, 3000}) {
    const Sample rule = Integrate({0}, {1}, order);
    for (const int degree : {0, order, 2 * order - 1}) {
      double integral = 0;
      for (int i = 0; i < order; ++i) {
        integral += rule.weight(i) * std::pow(rule.at(i, 0), degree);
      }
      EXPECT_NEAR(integral * (degree + 1), 1, 1e-12) << order << " " << degree;
    }
  }
}

TEST(Quadrature, RunsTheLastAxisFastestAndAppliesTheDensity) {
  RowFunction density{
      [](const double* x, double* out) { *out = x[0] * x[1] * x[1]; }};
  const Sample grid = Integrate({0, -1}, {2, 2}, 2, &density);
  EXPECT_EQ(grid.at(0, 0), grid.at(1, 0));
  EXPECT_LT(grid.at(0, 1), grid.at(1, 1));
  EXPECT_NEAR(TableReport(MakeTable(grid)).Double("total_weight"), 6, 1e-14);
}

TEST(Quadrature, RefusesBadBoxesAndDensities) {
  EXPECT_THAT(RefusalOf([] { Integrate({1}, {1}, 4); }).message,
              HasSubstr("axis 0 runs from 1 to 1"));
  EXPECT_THAT(RefusalOf([] { Integrate({0}, {HUGE_VAL}, 4); }).message,
              HasSubstr("finite ends"));
  EXPECT_EQ(RefusalOf([] { Integrate({0}, {1}, 0); }).status,
            SQ_INVALID_ARGUMENT);
  EXPECT_EQ(RefusalOf([] { Integrate({0}, {1}, 20001); }).status,
            SQ_LIMIT_EXCEEDED);
  RowFunction falling{[](const double* x, double* out) { *out = -*x; }};
  EXPECT_THAT(RefusalOf([&] { Integrate({-1}, {1}, 4, &falling); }).message,
              HasSubstr("row 2: the density is -0.339981"));
}

TEST(Quadrature, TheGaussianLocationModelGivesTheLloydMaxQuantiser) {
  const auto table =
      MakeTable(NormalGrid(4000), api::Options().Set("model", "normalized"));
  const std::vector<std::pair<int, double>> best = {
      {2, 0.636620}, {3, 0.809826}, {4, 0.882518},  {5, 0.920059},
      {6, 0.942022}, {8, 0.965452}, {16, 0.990499}, {32, 0.997495}};
  for (const auto& [n_bins, retention] : best) {
    const auto report = api::Make<api::Report>(
        sq_partition_report,
        api::Make<api::Partition>(sq_partition_create, table, n_bins, nullptr));
    EXPECT_NEAR(report.Double("retention"), retention, 1e-5) << n_bins;
    EXPECT_EQ(report.String("closure.status"), "passed");
  }
}

}  // namespace
}  // namespace scorequant::test
