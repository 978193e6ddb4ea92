#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "support/sample.h"

namespace scorequant::test {
namespace {

std::vector<double> EfficientScoresOf(const Sample& sample, int columns,
                                      const sq_options* options) {
  std::vector<double> scores(sample.rows() * columns);
  api::Check(sq_efficient_scores, MakeTable(sample), options, scores.data(),
             sample.rows(), columns, 1, sample.rows());
  return scores;
}

// The nuisance score is (1, 1, 1) times 1e-9, so this takes off the mean.
TEST(EfficientScores, AreResidualsOfAWeightedRegression) {
  const Sample sample{3, {1, 1e-9, 4, 2, 1e-9, 0, 7, 1e-9, 0}, {1, 2, 1}};
  EXPECT_THAT(
      EfficientScoresOf(sample, 2, api::Options().SetInts("interest", {2, 0})),
      testing::Pointwise(testing::DoubleNear(1e-13), {3, -1, -1, -2, -1, 4}));
}

// The slope falls from 6 / 2 to 6 / (2 + 4).
TEST(EfficientScores, OutsideInformationWeakensTheRegression) {
  EXPECT_THAT(
      EfficientScoresOf({2, {2, 1, 4, 1}}, 1,
                        api::Options()
                            .Set("interest", 0)
                            .SetDoubles("outside_information", {0, 0, 0, 4})),
      testing::Pointwise(testing::DoubleNear(1e-13), {1, 3}));
}

TEST(EfficientScores, NeedAParameterThatIsDetermined) {
  EXPECT_THAT(
      RefusalOf([] { EfficientScoresOf(SixRows(), 1, nullptr); }).message,
      testing::HasSubstr("interest"));
  EXPECT_EQ(RefusalOf([] {
              EfficientScoresOf({2, {1, 2, -2, -4}}, 1,
                                api::Options().Set("interest", 0));
            }).status,
            SQ_REFUSED);
}

}  // namespace
}  // namespace scorequant::test
