#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "support/oracle.h"
#include "support/sample.h"

namespace scorequant::test {
namespace {

api::Report SharedInformation(const Sample& sample, const Sample& shares) {
  return api::Make<api::Report>(
      sq_fractional_information_report, MakeTable(sample), shares.scores.data(),
      shares.rows(), shares.columns, shares.columns, 1, nullptr);
}

TEST(Fractional, EqualsSplittingEachRowAmongItsBins) {
  const Sample sample = GaussianSample(300, 2, 11);
  Sample shares{4, {}};
  Sample split{2, {}};
  Bins labels;
  for (int64_t i = 0; i < sample.rows(); ++i) {
    const double x = 1 / (1 + std::exp(-3 * sample.at(i, 0)));
    const double y = sample.at(i, 1) > 0 ? 1 : 0.25;
    int32_t bin = 0;
    for (const double share : {x * y, x * (1 - y), 0.0, 1 - x}) {
      shares.scores.push_back(share);
      split.scores.push_back(sample.at(i, 0));
      split.scores.push_back(sample.at(i, 1));
      split.weights.push_back(sample.weight(i) * share);
      labels.push_back(bin++);
    }
  }
  const api::Report shared = SharedInformation(sample, shares);
  EXPECT_NEAR(shared.Double("retention"), OracleRetention(split, labels, 4),
              1e-12);
  const api::Report expected = InformationOf(split, labels, 4);
  EXPECT_EQ(shared.Ints("bin_counts"), expected.Ints("bin_counts"));
  for (const char* field : {"bin_weights", "bin_effective_sample_sizes"}) {
    EXPECT_THAT(shared.Doubles(field),
                testing::Pointwise(testing::DoubleNear(1e-10),
                                   expected.Doubles(field)));
  }
}

TEST(Fractional, KeepsTheLossUnderALargeOffset) {
  const api::Report report = SharedInformation(
      {1, {1e9, 1e9 + 2, 1e9 + 10, 1e9 + 12}}, {2, {1, 0, 1, 0, 0, 1, 0, 1}});
  EXPECT_EQ(report.Matrix("information_loss"), Grid{{4}});
}

TEST(Fractional, RefusesBadShares) {
  const auto refusal = [](const std::vector<double>& shares) {
    return RefusalOf([&] {
             SharedInformation({1, {-1, 1}}, {2, shares});
           })
        .message;
  };
  EXPECT_EQ(refusal({1, 0, 0.5, 0.4}), "row 1: the shares sum to 0.9, not 1");
  EXPECT_THAT(refusal({1.5, -0.5, 0, 1}),
              testing::HasSubstr("row 0: the share of bin 1 is -0.5"));
  EXPECT_EQ(refusal({1, 0}), "shares is 1 x 2 but must be 2 x 2");
}

}  // namespace
}  // namespace scorequant::test
