#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/fitted.h"
#include "support/oracle.h"

namespace scorequant::test {
namespace {

api::Options Quick() {
  return std::move(api::Options().Set("effort", "quick"));
}

size_t UsedBins(const Fitted& fit) {
  return std::set(fit.labels.begin(), fit.labels.end()).size();
}

TEST(QuickFit, GivesARuleAndTheFiguresOfItsLabels) {
  const Sample sample = GaussianSample(30000, 3, 1);
  for (const Goal& goal : {Goal{}, Goal{"trace"}, Goal{"profiled", {0}}}) {
    api::Options options;
    options.Set("criterion", goal.criterion)
        .SetInts("interest", {goal.interest.begin(), goal.interest.end()});
    const Fitted full(sample, 8, options);
    const Fitted fit(sample, 8, options.Set("effort", "quick"));
    EXPECT_EQ(fit.labels, fit.Predicted(sample));
    EXPECT_NEAR(fit.retention(), OracleRetention(sample, fit.labels, 8, goal),
                1e-10);
    EXPECT_NEAR(fit.retention(), full.retention(), 0.01) << goal.criterion;
    const double directions = goal.interest.empty() ? 3 : 1;
    EXPECT_NEAR(fit.report.Double("objective"),
                goal.criterion == std::string("trace")
                    ? fit.retention()
                    : directions * std::log(fit.retention()),
                1e-10);
    EXPECT_EQ(fit.report.String("stop_reason"), "quick");
    EXPECT_FALSE(fit.stable());
    EXPECT_FALSE(fit.report.Has("best_remaining_gain"));
    EXPECT_EQ(Fitted(sample, 8, options.Set("threads", 2)).RuleText(),
              fit.RuleText());
  }
}

TEST(QuickFit, FindsRareRowsThatAloneHaveADirection) {
  Sample sample = GaussianSample(50000, 2, 2);
  for (int64_t i = 0; i < sample.rows(); ++i) sample.at(i, 1) = i % 10000 == 7;
  EXPECT_NEAR(Fitted(sample, 5, Quick()).retention(),
              Fitted(sample, 5).retention(), 0.005);
}

TEST(QuickFit, FillsEveryBinWhereTheSampleCannot) {
  Sample sample = GaussianSample(50000, 2, 3);
  for (int64_t i = 0; i < sample.rows(); ++i) {
    sample.at(i, 0) = static_cast<double>(i % 3) + (i < 3 ? 0.01 : 0);
    sample.at(i, 1) = i % 3 == 1;
  }
  EXPECT_EQ(UsedBins(Fitted(sample, 6, Quick())), 6);
}

TEST(QuickFit, IsTheFullFitWhereItFallsBack) {
  Sample sample = GaussianSample(50000, 2, 3);
  const Sample rare = GaussianSample(8, 2, 9);
  for (int64_t i = 0; i < sample.rows(); ++i) {
    sample.at(i, 0) = static_cast<double>(i % 3);
    sample.at(i, 1) = i % 3 == 1;
    for (int j = 0; j < 2 && i < 16; ++j)
      sample.at(i, j) = 0.01 * rare.at(i / 2, j);
  }
  const Fitted fit(sample, 9, Quick());
  const Fitted full(sample, 9);
  EXPECT_EQ(fit.report.String("stop_reason"), "converged");
  EXPECT_EQ(fit.RuleText(), full.RuleText());
  EXPECT_EQ(fit.report.Double("best_remaining_gain"),
            full.report.Double("best_remaining_gain"));
}

TEST(QuickFit, KeepsFloors) {
  const Fitted fit(GaussianSample(9000, 2, 4), 6,
                   Quick().Set("min_bin_rows", 1400));
  for (int b = 0; b < 6; ++b)
    EXPECT_GE(std::ranges::count(fit.labels, b), 1400);
}

TEST(QuickFit, RefusesLabelsWithoutARule) {
  api::Options options = Quick();
  options.Set("criterion", "profiled")
      .SetInts("interest", {0})
      .Set("free_labels", 1);
  EXPECT_THAT(
      RefusalOf([&] { Fitted(GaussianSample(99, 2, 5), 4, options); }).message,
      testing::HasSubstr("effort quick"));
}

}  // namespace
}  // namespace scorequant::test
