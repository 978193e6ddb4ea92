// Scores from 1e-150 to 1e150 and weights from 1e-30 to 1e30.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "support/fitted.h"
#include "support/oracle.h"

namespace scorequant::test {
namespace {

constexpr int kRangeRows = 60;
constexpr int kRangeBins = 4;

bool Warns(const api::Report& report, const char* code) {
  return std::ranges::count(report.WarningCodes(), code) > 0;
}

api::Options OptionsFor(const Goal& goal) {
  api::Options options;
  options.Set("criterion", goal.criterion).Set("restarts", 2).Set("swaps", 2);
  return goal.interest.empty() ? options : options.Set("interest", 0);
}

api::Report IntervalAt(const Sample& sample, const Bins& labels,
                       const Goal& goal) {
  return api::Make<api::Report>(sq_retention_ci, MakeTable(sample),
                                labels.data(), sample.rows(), kRangeBins, 0.9,
                                OptionsFor(goal));
}

// A long double holds every raw sum.
void ExpectRawSumsRightOrFlagged(const Sample& sample, const Fitted& fit) {
  const Grid unbinned = fit.report.Matrix("fisher_unbinned");
  for (int j = 0; j < sample.columns; ++j) {
    long double sum = 0;
    for (int64_t i = 0; i < sample.rows(); ++i) {
      sum += 1.0L * sample.weight(i) * sample.at(i, j) * sample.at(i, j);
    }
    if (std::isnormal(static_cast<double>(sum))) {
      EXPECT_NEAR(unbinned[j][j] / sum, 1, 1e-12);
    } else {
      EXPECT_TRUE(std::isnan(unbinned[j][j]) && Warns(fit.report, "range"));
    }
  }

  const auto templates = api::Make<api::Report>(
      sq_templates_report, MakeTable(sample), fit.labels.data(), sample.rows(),
      kRangeBins, nullptr);
  Grid sums(2, std::vector<double>(kRangeBins));
  for (int64_t i = 0; i < sample.rows(); ++i) {
    sums[0][fit.labels[i]] += sample.weight(i);
    sums[1][fit.labels[i]] += sample.weight(i) * sample.weight(i);
  }
  for (int b = 0; b < kRangeBins; ++b) {
    EXPECT_NEAR(templates.Matrix("sum_weights")[b][0], sums[0][b],
                1e-12 * sums[0][b]);
    EXPECT_NEAR(templates.Matrix("sum_squared_weights")[b][0], sums[1][b],
                1e-12 * sums[1][b]);
  }
}

std::vector<std::pair<int, Goal>> ColumnsAndGoals() {
  return {{1, {"d"}}, {2, {"d"}}, {2, {"trace"}}, {2, {"profiled", {0}}}};
}

TEST(Range, UnitsChangeNoFigure) {
  for (const auto& [columns, goal] : ColumnsAndGoals()) {
    const Sample plain = GaussianSample(kRangeRows, columns, 1);
    for (const std::vector<double>& units :
         Grid{{1e-150, 1e-150}, {1e150, 1e150}, {1e-150, 1e150}, {1e150, 1}}) {
      for (const double weight_unit : {1e-30, 1.0, 1e30}) {
        SCOPED_TRACE(testing::Message()
                     << goal.criterion << " " << columns << " " << units[0]
                     << " " << units[1] << " " << weight_unit);
        Sample scaled = plain;
        for (int64_t i = 0; i < kRangeRows; ++i) {
          for (int j = 0; j < columns; ++j) scaled.at(i, j) *= units[j];
          scaled.weights[i] *= weight_unit;
        }
        const Fitted fit(scaled, kRangeBins, OptionsFor(goal));
        EXPECT_EQ(fit.Predicted(scaled), fit.labels);
        EXPECT_NEAR(fit.retention(),
                    OracleRetention(plain, fit.labels, kRangeBins, goal),
                    1e-12);
        EXPECT_GT(fit.retention(), 0.5);
        ExpectRawSumsRightOrFlagged(scaled, fit);

        const api::Report interval = IntervalAt(scaled, fit.labels, goal);
        const api::Report expected = IntervalAt(plain, fit.labels, goal);
        for (const char* name :
             {"standard_error", "lower", "jackknife_upper"}) {
          EXPECT_NEAR(interval.Double(name), expected.Double(name), 1e-10);
        }
        const double sigma = InformationOf(plain, fit.labels, kRangeBins)
                                 .Doubles("sigma_binned")[0];
        EXPECT_NEAR(fit.report.Doubles("sigma_binned")[0] * units[0] *
                        std::sqrt(weight_unit),
                    sigma, 1e-12 * sigma);
      }
    }
  }
}

TEST(Range, SchurComplementsThatUnderflowHaveNoValue) {
  Sample sample =
      Mapped(GaussianSample(kRangeRows, 2, 1), {{1e-150, 0}, {0, 1}});
  sample.weights.assign(kRangeRows, 1e-30);
  const Fitted fit(sample, kRangeBins, OptionsFor({"profiled", {0}}));
  EXPECT_TRUE(Warns(fit.report, "range"));
  for (const char* name : {"schur_unbinned", "schur_binned"}) {
    EXPECT_THAT(fit.report.Matrix(name)[0][0], testing::IsNan());
  }
}

// Each row has its own units: of all sizes, or at the two ends of the range.
Sample MixedSample(int columns, int seed) {
  Sample sample = GaussianSample(kRangeRows, columns, seed);
  std::mt19937_64 engine(seed);
  const auto unit = [&](int kind, double decades) {
    const double draw = std::uniform_real_distribution(-1.0, 1.0)(engine);
    const std::array powers = {0.0, draw, std::copysign(1.0, draw)};
    return std::pow(10.0, decades * powers[kind]);
  };
  for (int64_t i = 0; i < kRangeRows; ++i) {
    const double score_unit = unit(seed % 3, 150);
    for (int j = 0; j < columns; ++j) sample.at(i, j) *= score_unit;
    sample.weights[i] *= unit(seed / 3 % 3, 30);
  }
  return sample;
}

TEST(Range, MixedMagnitudesAreRightRefusedOrFlagged) {
  int compared = 0;
  for (const auto& [columns, goal] : ColumnsAndGoals()) {
    for (int seed = 0; seed < 45; ++seed) {
      SCOPED_TRACE(testing::Message()
                   << goal.criterion << " " << columns << ", seed " << seed);
      const Sample sample = MixedSample(columns, seed);
      std::optional<Fitted> fit;
      try {
        fit.emplace(sample, kRangeBins, OptionsFor(goal));
      } catch (const api::Failure& failure) {
        EXPECT_THAT(failure.status(),
                    testing::AnyOf(SQ_REFUSED, SQ_NO_SOLUTION))
            << failure.what();
        continue;
      }
      EXPECT_EQ(fit->Predicted(sample), fit->labels);
      ExpectRawSumsRightOrFlagged(sample, *fit);
      if (Warns(fit->report, "rank")) continue;
      ++compared;
      // At the rank threshold of 1e-10, six digits are left.
      const double retention =
          OracleRetention(sample, fit->labels, kRangeBins, goal);
      EXPECT_NEAR(fit->retention(), retention, 1e-6);
      const api::Report interval = IntervalAt(sample, fit->labels, goal);
      if (interval.String("status") != "ok") continue;
      EXPECT_NEAR(interval.Double("estimate"), retention, 1e-6);
      EXPECT_LE(interval.Double("lower"), interval.Double("upper"));
    }
  }
  EXPECT_GT(compared, 100);
}

}  // namespace
}  // namespace scorequant::test
