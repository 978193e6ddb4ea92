// Labels that come without their rule get a cross-fitted interval, or none, on
// the rows that chose them. Others get that of fixed bins.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/fitted.h"
#include "support/intervals.h"
#include "support/oracle.h"
#include "support/thread_ranks.h"

namespace scorequant::test {
namespace {

constexpr int kFittedBins = 16;

Bins PredictedBy(const api::Rule& rule, const Sample& sample) {
  Bins labels(sample.rows());
  api::Check(sq_rule_labels, rule, MakeTable(sample), nullptr, labels.data(),
             sample.rows());
  return labels;
}

TEST(FittedLabels, AreRecognisedByEveryCall) {
  for (const int columns : {1, 3}) {
    Sample sample = GaussianSample(4000, columns, 1);
    for (int64_t i = 0; i < sample.rows(); ++i)
      sample.weights.push_back(static_cast<double>(i % 4));
    for (const char* criterion : {"d", "trace"}) {
      const Bins labels = Fitted(sample, kFittedBins,
                                 api::Options().Set("criterion", criterion))
                              .labels;
      EXPECT_GT(IntervalOf(sample, labels).Int("n_refitted_rows"), 0);
      EXPECT_GT(EvaluationOf(MakeTable(sample), labels)
                    .Int("interval.n_refitted_rows"),
                0);
      const api::Report compared =
          ComparisonOf(sample, BySigns(sample, columns), labels);
      EXPECT_EQ(compared.String("status"), "training_rows");
      EXPECT_THAT(compared.WarningCodes(), testing::Contains("training_rows"));
    }
  }
}

TEST(FittedLabels, GetAnIntervalThatHoldsWhatFreshRowsKeep) {
  const Sample fresh = GaussianSample(100000, 3, 0);
  int held = 0;
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    const Sample sample = GaussianSample(1000, 3, seed);
    const Fitted fit(sample, 32);
    const double truth = OracleRetention(fresh, fit.Predicted(fresh), 32, {});
    const api::Report report = IntervalOf(sample, fit.labels);
    held += report.Double("lower") < truth && truth < report.Double("upper");
    EXPECT_GT(report.Double("delta_lower"), truth);
    EXPECT_NEAR(report.Double("estimate"), fit.retention(), 1e-12);
    EXPECT_THAT(report.WarningCodes(), testing::Contains("training_rows"));
  }
  EXPECT_GE(held, 5);
}

TEST(FittedLabels, AreRecognisedInBatchesOnRanks) {
  const Sample sample = GaussianSample(3000, 2, 1);
  const Bins fitted = Fitted(sample, kFittedBins).labels;
  Bins changed = fitted;
  changed.back() = (changed.back() + 1) % kFittedBins;
  for (const Bins& labels : {fitted, changed}) {
    const api::Report report =
        ReportOnRanks(UnevenBounds(3000), [&](ThreadRank& own) {
          const auto sums = api::Make<api::Accumulator>(
              sq_accumulator_create, kFittedBins, nullptr, nullptr);
          const Bins bins = own.Own(labels);
          const auto add = [&] {
            for (const int parity : {1, 0}) {
              Sample batch = own.Own(sample);
              for (int64_t i = 0; i < batch.rows(); ++i)
                batch.weights.push_back(i % 2 == parity ? 1 : 0);
              api::Check(sq_accumulator_add, sums,
                         MakeTable(batch, own.Options()), bins.data(),
                         batch.rows(), nullptr);
            }
          };
          add();
          api::Check(sq_accumulator_rewind, sums);
          add();
          return api::Make<api::Report>(sq_accumulator_evaluate, sums, 0.95);
        });
    EXPECT_EQ(report.String("interval.status"),
              labels == fitted ? "training_rows" : "ok");
  }
}

// On a few distinct scores, the best rule is also stable on most other samples.
TEST(FittedLabels, AGoodRuleOnOtherRowsIsNotTakenForFitted) {
  for (const bool discrete : {false, true}) {
    const auto draw = [&](int64_t rows, uint64_t seed) {
      Sample sample = GaussianSample(rows, 1, seed);
      for (double& score : sample.scores)
        score = discrete ? std::round(3 * score) : score;
      return sample;
    };
    const api::Rule rule = Fitted(draw(20000, 0), 6).rule();
    for (uint64_t seed = 1; seed <= 100; ++seed) {
      const Sample fresh = draw(500, seed);
      EXPECT_FALSE(
          IntervalOf(fresh, PredictedBy(rule, fresh)).Has("n_refitted_rows"))

          << seed;
    }
  }
}

}  // namespace
}  // namespace scorequant::test
