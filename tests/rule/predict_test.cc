#include "rule/predict.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "capi/handles.h"
#include "rule/rules.h"
#include "support/simd_targets.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Predict, IsTheDefinitionForEachSimdTargetAtTheBoundaries) {
  for (const auto& [bins, columns] :
       {std::pair{5, 1}, {7, 2}, {8, 3}, {33, 5}, {3, 256}}) {
    const Rule rule = RandomRule(bins, columns, bins);
    const Sample rows = BoundaryRows(rule, columns < 100 ? 701 : 67);
    const Bins expected = DefinedBins(AffineOf(rule), rows);
    ASSERT_NE(expected, DefinedBins(AffineOf(rule), rows, false)) << columns;
    const api::Rule handle = HandleOf(rule);
    ForEachSimdTarget([&] { EXPECT_EQ(Predicted(handle, rows), expected); });
  }
}

// A block with any row in doubt is done in double precision, so here a block
// holds copies of one row. The units reach past the range of a float.
TEST(Predict, IsTheDefinitionAtEachDistanceFromABoundaryInAnyUnits) {
  for (const int columns : {1, 3, 9}) {
    const Rule plain = RandomRule(7, columns, columns);
    const Sample edge = BoundaryRows(plain, 150);
    const Sample away = GaussianSample(edge.rows(), columns, 5);
    for (const auto& [unit, size] : {std::pair{1.0, 1.0},
                                     {0x1p-140, 1},
                                     {0x1p126, 1},
                                     {1, 0x1p-142},
                                     {1, 0x1p125},
                                     {0x1p-70, 0x1p-70}}) {
      Rule rule = plain;
      for (double& a : AffineOf(rule).anchor) a *= unit;
      for (double& g : AffineOf(rule).slopes.values()) g *= size / unit;
      for (double& c : AffineOf(rule).offsets) c *= size;
      const api::Rule handle = HandleOf(rule);
      for (int64_t i = 0; i < edge.rows(); ++i) {
        Sample block = GaussianSample(RuleScanner::kBlockRows, columns, 0);
        for (int k = 0; k < std::ssize(block.scores); ++k) {
          const double step = std::ldexp(away.at(i, k % columns), -16 - i % 14);
          block.scores[k] = unit * (edge.at(i, k % columns) + step);
        }
        const Bins expected = DefinedBins(AffineOf(rule), block);
        ForEachSimdTarget(
            [&] { ASSERT_EQ(Predicted(handle, block), expected); });
      }
    }
  }
}

TEST(Predict, FindsAMissingValueAmongManyGoodRows) {
  for (const int bins : {1, 5}) {
    for (const double bad : {kNoValue, kInfinity, -kInfinity}) {
      Sample rows = GaussianSample(1000, 2, 6);
      rows.at(555, 1) = bad;
      const api::Rule rule = HandleOf(RandomRule(bins, 2, 7));
      ForEachSimdTarget([&] {
        EXPECT_THAT(RefusalOf([&] { Predicted(rule, rows); }).message,
                    HasSubstr("row 555, column 1"));
      });
    }
  }
}

TEST(Predict, GivesATieToTheLowestBin) {
  Rule rule;
  rule.kind = AffineRule{
      {0}, Matrix(4, 1, std::vector{1.0, 0.0, 0.0, -1.0}), {1, 0, 0, 1}};
  ForEachSimdTarget([&] {
    EXPECT_THAT(Predicted(HandleOf(rule), {1, {-2, -1, 0, 1, 2}}),
                ElementsAre(0, 0, 1, 1, 3));
  });
}

TEST(Predict, ReadsFloatsAndAnyStrides) {
  constexpr int64_t kRows = 300;
  const Rule rule = RandomRule(6, 3, 1);
  const api::Rule handle = HandleOf(rule);
  Sample sample = GaussianSample(kRows, 3, 2);
  const std::vector<float> rounded(sample.scores.begin(), sample.scores.end());
  sample.scores.assign(rounded.begin(), rounded.end());
  const Bins expected = DefinedBins(AffineOf(rule), sample);
  for (const std::pair<int64_t, int64_t>& strides :
       {std::pair<int64_t, int64_t>{3, 1},
        {1, kRows},
        {2, 2 * kRows},
        {7, 2},
        {-3, -1}}) {
    const int64_t down = strides.first;
    const int64_t across = strides.second;
    const int64_t first = down < 0 ? 3 * kRows - 1 : 0;
    std::vector<double> doubles(8 * kRows, kNoValue);
    for (int64_t k = 0; k < 3 * kRows; ++k) {
      doubles[first + k / 3 * down + k % 3 * across] = sample.scores[k];
    }
    const std::vector<float> floats(doubles.begin(), doubles.end());
    ForEachSimdTarget([&] {
      Bins labels(kRows, -1);
      api::Check(sq_rule_predict, handle, &doubles[first], kRows, 3, down,
                 across, nullptr, labels.data());
      EXPECT_EQ(labels, expected);
      labels.assign(kRows, -1);
      api::Check(sq_rule_predict_float, handle, &floats[first], kRows, 3, down,
                 across, nullptr, labels.data());
      EXPECT_EQ(labels, expected);
    });
  }
}

TEST(Predict, IsTheSameOnSeveralThreads) {
  const Rule rule = RandomRule(4, 2, 3);
  const Sample sample = GaussianSample(3 * kChunkRows + 1, 2, 4);
  EXPECT_EQ(Predicted(HandleOf(rule), sample, api::Options().Set("threads", 3)),
            DefinedBins(AffineOf(rule), sample));
}

TEST(Predict, CountsAsTheOptionsSayOrElseAsTheHandle) {
  const api::Rule from_one(new sq_rule{NeighbourRule(), 1});
  const Sample rows = NeighbouringFloats();
  EXPECT_THAT(Predicted(from_one, rows), ElementsAre(1, 2));
  EXPECT_THAT(Predicted(from_one, rows, api::Options().Set("index_base", 0)),
              ElementsAre(0, 1));
  const api::Rule loaded = FromText(TextOf(from_one));
  EXPECT_THAT(Predicted(loaded, rows), ElementsAre(0, 1));
  EXPECT_THAT(Predicted(loaded, rows, api::Options().Set("index_base", 1)),
              ElementsAre(1, 2));
}

TEST(Predict, NamesTheFirstRowWithAMissingValue) {
  const api::Rule rule = FromText(FixtureText());
  ForEachSimdTarget([&] {
    const Refusal missing = RefusalOf([&] {
      Predicted(rule, {2, {1, 0, kNoValue, 0, 0, kInfinity}},
                api::Options().Set("index_base", 1));
    });
    EXPECT_EQ(missing.status, SQ_INVALID_DATA);
    EXPECT_THAT(missing.message, HasSubstr("row 2, column 1 ('score_signal')"));
    EXPECT_THAT(RefusalOf([&] {
                  Predicted(rule, {2, {1, 0, 0, kInfinity}});
                }).message,
                HasSubstr("row 1, column 1"));
  });
}

TEST(Predict, RefusesARowWhoseSumsOverflow) {
  Rule rule;
  rule.kind = AffineRule{
      {0, 0}, Matrix(2, 2, std::vector{0.0, 0.0, 4.0, -8.0}), {0, 0}};
  const api::Rule handle = HandleOf(rule);
  ForEachSimdTarget([&] {
    EXPECT_THAT(Predicted(handle, {2, {4e307, 0, -4e307, 0, 4e307, 3e307}}),
                ElementsAre(0, 1, 1));
    // The second t is negative, but passes through infinity on the way.
    const Refusal refusal = RefusalOf([&] {
      Predicted(handle, {2, {1, 1, 1e308, 1e308}});
    });
    EXPECT_EQ(refusal.status, SQ_INVALID_DATA);
    EXPECT_THAT(refusal.message, HasSubstr("row 1: the scores are so large"));
  });
}

TEST(Predict, RefusesOtherColumns) {
  const api::Rule rule = FromText(FixtureText());
  const auto named = [&](const std::vector<std::string>& names) {
    return RefusalOf([&] {
      Predicted(rule, SixRows(),
                api::Options().SetStrings("column_names", names));
    });
  };
  EXPECT_EQ(named({"score_signal", "score_Z→ττ"}).status, SQ_OK);
  EXPECT_THAT(named({"score_Z→ττ", "p_signal"}).message,
              HasSubstr("but score_signal, score_Z→ττ in the rule"));
  EXPECT_EQ(Predicted(rule, Mapped(SixRows(), {{0, 1}, {1, 0}}),
                      api::Options().SetStrings(
                          "column_names", {"score_Z→ττ", "score_signal"})),
            Predicted(rule, SixRows()));
  EXPECT_THAT(named({"score_signal"}).message, HasSubstr("needs 2"));
  EXPECT_THAT(RefusalOf([&] {
                Predicted(rule, {1, {1, 2}});
              }).message,
              HasSubstr("1 column but the rule takes 2"));
}

TEST(Predict, TakesNoRowsButNoNullRows) {
  const api::Rule rule = HandleOf(NeighbourRule());
  const double score = 1;
  int32_t label = 0;
  const auto status = [](const sq_rule* handle, const double* scores,
                         int64_t rows, int32_t* labels) {
    return sq_rule_predict(handle, scores, rows, 1, 1, 1, nullptr, labels,
                           nullptr);
  };
  EXPECT_EQ(status(rule, nullptr, 0, nullptr), SQ_OK);
  EXPECT_EQ(status(nullptr, &score, 1, &label), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status(rule, nullptr, 1, &label), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status(rule, &score, 1, nullptr), SQ_INVALID_ARGUMENT);
  EXPECT_EQ(status(rule, &score, -1, &label), SQ_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace scorequant::test
