#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/counting_experiment.h"
#include "support/fitted.h"
#include "support/oracle.h"

namespace scorequant::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Goal kFirstProfiled = {"profiled", {0}};

api::Report SweepOf(const CountingExperiment& training,
                    const CountingExperiment& held_out, const Bins& counts,
                    double target) {
  return api::Make<api::Report>(
      sq_sweep, MakeTable(training.sample, training.Options()),
      MakeTable(held_out.sample, held_out.Options()), counts.data(),
      std::ssize(counts), 0.95, api::Options().Set("target_retention", target));
}

TEST(SignalRetention, IsTheSignalsOwnWithTheBackgroundsFree) {
  for (const int classes : {2, 3}) {
    const CountingExperiment events(1500, classes, 0, 1, 2);
    api::Options options = events.Options();
    options.SetStrings("column_names", events.names).Set("swaps", 4);
    const Fitted fit(events.sample, 5, options);
    EXPECT_THAT(fit.report.Ints("signal_columns"), ElementsAre(0));
    EXPECT_NEAR(fit.report.Double("signal_retention"),
                OracleRetention(events.sample, fit.labels, 5, kFirstProfiled),
                1e-9);
    EXPECT_NEAR(fit.retention(), OracleRetention(events.sample, fit.labels, 5),
                1e-9);
    EXPECT_THAT(fit.report.Ints("bin_background_counts"),
                testing::Pointwise(testing::Eq(),
                                   events.Background(fit.labels, 5, false)));

    const CountingExperiment fresh(1500, classes, 0, 2, 2);
    const Bins labels = fit.Predicted(fresh.sample);
    options = fresh.Options();
    options.SetStrings("column_names", fresh.names);
    const auto interval = [&] {
      return api::Make<api::Report>(sq_retention_ci,
                                    MakeTable(fresh.sample, options),
                                    labels.data(), 1500, 5, 0.95, options);
    };
    const api::Report signal = interval().Child("signal");
    options.Set("criterion", "profiled").Set("interest", 0);
    for (const char* field : {"estimate", "lower", "jackknife_upper"}) {
      EXPECT_NEAR(signal.Double(field), interval().Double(field), 1e-12);
    }
  }
}

TEST(SignalRetention, NeedsAnIntensityModelWithAYield) {
  const auto columns = [](const Sample& sample, const char* model) {
    return Fitted(sample, 4, api::Options().Set("model", model))
        .report.Ints("signal_columns");
  };
  const Sample yields = CountingExperiment(600, 2, 0, 1).sample;
  EXPECT_THAT(columns(yields, "intensity"), ElementsAre(0));
  EXPECT_THAT(columns(yields, "unspecified"), IsEmpty());
  EXPECT_THAT(columns(GaussianSample(600, 2, 1), "intensity"), IsEmpty());
}

TEST(SignalRetention, IsWhatASweepMustReach) {
  const CountingExperiment training(8000, 2, 0, 1, 1.5);
  const CountingExperiment held_out(8000, 2, 0, 2, 1.5);
  const api::Report sweep = SweepOf(training, held_out, {2, 3, 4, 6, 9}, 0.85);
  int64_t by_signal = 0, by_mean = 0;
  for (const api::Report& entry : sweep.Children("entries")) {
    const int n_bins = static_cast<int>(entry.Int("n_bins"));
    const Bins labels = Fitted(training.sample, n_bins, training.Options())
                            .Predicted(held_out.sample);
    const double kept =
        OracleRetention(held_out.sample, labels, n_bins, kFirstProfiled);
    EXPECT_NEAR(entry.Double("interval.signal.estimate"), kept, 1e-9);
    EXPECT_EQ(entry.Int("thinnest_background_rows"),
              std::ranges::min(held_out.Background(labels, n_bins, false)));
    if (by_signal == 0 && kept >= 0.85) by_signal = n_bins;
    if (by_mean == 0 && entry.Double("retention") >= 0.85) by_mean = n_bins;
  }
  EXPECT_EQ(sweep.Int("smallest_n_bins"), by_signal);
  EXPECT_GT(by_signal, by_mean);
}

TEST(RetentionAboveOne, IsAStatusInASweepAndReachesNoTarget) {
  const CountingExperiment training(3000, 2, 0, 1, 1.5);
  CountingExperiment held_out(3000, 2, 0, 2, 1.5);
  // One far row of tiny negative weight takes half of the signal's F away.
  Sample& rows = held_out.sample;
  double information = 0;
  for (int i = 0; i < rows.rows(); ++i) {
    information += rows.weight(i) * rows.at(i, 0) * rows.at(i, 0);
  }
  rows.at(0, 0) = 1;
  rows.at(0, 1) = (1 - 50.0) / 4000;
  rows.weights[0] = -information / 2;
  held_out.is_signed = true;
  const Bins labels =
      Fitted(training.sample, 4, training.Options()).Predicted(rows);
  ASSERT_GT(OracleRetention(rows, labels, 4), 1);

  const api::Report sweep = SweepOf(training, held_out, {4}, 0.01);
  const api::Report entry = sweep.Child("entries");
  EXPECT_EQ(entry.String("status"), "retention_above_one");
  EXPECT_THAT(entry.String("reason"), HasSubstr("use more rows"));
  for (const char* field : {"retention", "signal_retention", "worst_retention",
                            "interval.estimate"}) {
    EXPECT_FALSE(entry.Has(field)) << field;
  }
  EXPECT_FALSE(sweep.Has("smallest_n_bins"));
}

TEST(RetentionAboveOne, IsNoSideOfAComparison) {
  const auto options = api::Options().Set("weight_kind", "signed");
  const Bins a = {0, 1, 1}, b = {0, 0, 0};
  const auto comparison = api::Make<api::Report>(
      sq_labels_compare, MakeTable({1, {-1, 1, 3}, {10, 10, -1}}, options),
      a.data(), b.data(), 3, 2, 1, 0.95, options);
  EXPECT_FALSE(comparison.Has("retention_a"));
  EXPECT_FALSE(comparison.Has("estimate"));
  EXPECT_THAT(comparison.WarningCodes(), Contains("retention_above_one"));
}

}  // namespace
}  // namespace scorequant::test
