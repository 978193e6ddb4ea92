// What bins fitted to estimated scores report, against what they deliver.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "scores/classifier.h"
#include "support/oracle.h"

namespace scorequant::test {
namespace {

constexpr int kSeeds = 20;

struct Fitted {
  double reported() const { return report.Double("retention"); }
  double delivered(const Sample& truth) const {
    return InformationOf(truth, labels, 4).Double("retention");
  }

  api::Report report;
  Bins labels;
};

Fitted FitBins(const sq_table* table, int n_bins, int seed) {
  const auto fit = api::Make<api::Partition>(sq_partition_create, table, n_bins,
                                             api::Options().Set("seed", seed));
  Bins labels(TableReport(table).Int("n_rows"));
  api::Check(sq_partition_labels, fit, labels.data(), std::ssize(labels));
  return {api::Make<api::Report>(sq_partition_report, fit), labels};
}

double LargestMeanScore(const api::Report& report) {
  double largest = 0;
  for (const double mean : report.Doubles("closure.mean_score")) {
    largest = std::max(largest, std::abs(mean));
  }
  return largest;
}

TEST(Mixture, ExactScoresDeliverWhatTheyReportInAnyCoordinates) {
  const api::Table exact =
      TransformedTable(ExactPosteriors(), MixtureOptions());
  const api::Table mapped =
      MakeTable(Mapped(MixtureScores(), {{0.4, 3.0}, {-1.5, 0.9}}));
  const Sample truth = MixtureScores();
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const Fitted plain = FitBins(exact, 4, seed);
    const Fitted turned = FitBins(mapped, 4, seed);
    EXPECT_NEAR(plain.reported(), 0.938921, 1e-5);
    EXPECT_NEAR(turned.reported(), 0.938921, 1e-5);
    EXPECT_NEAR(plain.delivered(truth), plain.reported(), 1e-12);
    EXPECT_TRUE(Renamed(plain.labels) == Renamed(turned.labels));
    EXPECT_THAT(plain.report.WarningCodes(), testing::IsEmpty());
  }
  EXPECT_NEAR(LargestMeanScore(TableReport(exact)), 0.0039, 1e-4);
}

TEST(Mixture, AShiftedOriginInflatesTheReportAndIsCaught) {
  const Sample truth = MixtureScores();
  for (const auto& [shift, least] : std::vector<std::pair<int, double>>{
           {1, 0.94384}, {2, 0.95773}, {4, 0.97064}, {8, 0.97902}}) {
    Sample shifted = truth;
    for (int64_t i = 0; i < shifted.rows(); ++i) shifted.at(i, 0) += shift;
    for (int seed = 0; seed < kSeeds; ++seed) {
      SCOPED_TRACE(testing::Message() << "shift " << shift << " seed " << seed);
      const Fitted fit = FitBins(MakeTable(shifted), 4, seed);
      EXPECT_GE(fit.reported(), least - 1e-4);
      EXPECT_THAT(fit.report.WarningCodes(), testing::Contains("closure"));
      if (shift == 8) {
        EXPECT_NEAR(fit.delivered(truth), 0.843, 5e-3);
      }
    }
  }
}

TEST(Mixture, MisdeclaredPriorsReportMoreDeliverLessAndAreCaught) {
  const api::Table table =
      TransformedTable(ExactPosteriors(), MixtureOptions({0.2, 0.3, 0.5}));
  const Sample truth = MixtureScores();
  for (int seed = 0; seed < kSeeds; ++seed) {
    const Fitted fit = FitBins(table, 4, seed);
    EXPECT_NEAR(fit.reported(), 0.94010, 1e-4) << seed;
    EXPECT_NEAR(fit.delivered(truth), 0.90795, 1e-4) << seed;
    EXPECT_THAT(fit.report.WarningCodes(), testing::Contains("closure"));
  }
  EXPECT_NEAR(LargestMeanScore(TableReport(table)), 0.302, 5e-4);
}

// The mean of |s - e|^2, and the largest rms of a'(s - e) over that of a'e.
std::pair<double, double> ScoreErrors(const Sample& s, const Sample& e) {
  Grid error(2, {0, 0});
  Grid size = error;
  for (int64_t i = 0; i < s.rows(); ++i) {
    for (int at = 0; at < 4; ++at) {
      const auto [j, k] = std::div(at, 2);
      error[j][k] += (s.at(i, j) - e.at(i, j)) * (s.at(i, k) - e.at(i, k));
      size[j][k] += e.at(i, j) * e.at(i, k);
    }
  }
  // The larger root of det(error - x size) = a x^2 - b x + c.
  const double a = size[0][0] * size[1][1] - size[0][1] * size[1][0];
  const double b = error[0][0] * size[1][1] + error[1][1] * size[0][0] -
                   2 * error[0][1] * size[0][1];
  const double c = error[0][0] * error[1][1] - error[0][1] * error[1][0];
  return {(error[0][0] + error[1][1]) / static_cast<double>(s.rows()),
          std::sqrt((b + std::sqrt(b * b - 4 * a * c)) / (2 * a))};
}

struct Rung {
  int training_events;
  double rms_error, reported, delivered;
  double relative_error, lower, upper;
};

class Ladder : public testing::TestWithParam<Rung> {};

TEST_P(Ladder, ReportsAndDeliversWithinTheBracket) {
  const Rung& rung = GetParam();
  const Sample truth = MixtureScores();
  const api::Table table = TransformedTable(
      LadderPosteriors(rung.training_events), MixtureOptions());
  Fitted fit;
  for (int seed = 0; seed < kSeeds; ++seed) {
    fit = FitBins(table, 4, seed);
    EXPECT_NEAR(fit.reported(), rung.reported, 1e-4) << seed;
    EXPECT_NEAR(fit.delivered(truth), rung.delivered, 1e-4) << seed;
  }

  const Sample estimated = RowsOf(table);
  const auto [mse, relative] = ScoreErrors(truth, estimated);
  EXPECT_NEAR(std::sqrt(mse / 2), rung.rms_error, 1e-3);
  EXPECT_NEAR(relative, rung.relative_error, 1e-3);
  const auto bracket = [&](const char* claim, double value) {
    api::Report ends = InformationOf(estimated, fit.labels, 4,
                                     api::Options().Set(claim, value))
                           .Child("bracket");
    EXPECT_LE(ends.Double("lower"), fit.delivered(truth));
    EXPECT_GE(ends.Double("upper"), fit.delivered(truth));
    return ends;
  };
  const api::Report sharp = bracket("score_error", relative);
  EXPECT_NEAR(sharp.Double("lower"), rung.lower, 1e-3);
  EXPECT_NEAR(sharp.Double("upper"), rung.upper, 1e-3);
  EXPECT_LE(bracket("score_mse", mse).Double("lower"), sharp.Double("lower"));
}

INSTANTIATE_TEST_SUITE_P(
    Mixture, Ladder,
    testing::Values(Rung{200, 1.082, 0.8988, 0.8195, 0.760, 0.141, 1},
                    Rung{800, 0.598, 0.9267, 0.8832, 0.345, 0.665, 1},
                    Rung{3200, 0.295, 0.9221, 0.9260, 0.165, 0.816, 0.982},
                    Rung{12800, 0.175, 0.9409, 0.9384, 0.107, 0.882, 0.979},
                    Rung{51200, 0.155, 0.9433, 0.9384, 0.097, 0.892, 0.978}),
    [](const auto& rung) {
      return std::to_string(rung.param.training_events);
    });

// Ten T-cell populations from the Human Immunology Project Consortium's panel.
class Cytometry : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("SCOREQUANT_DATA") == nullptr) {
      GTEST_SKIP() << "SCOREQUANT_DATA is not set";
    }
  }

  static std::vector<double> TrainingCounts() {
    return {422, 6191, 53, 1906, 5556, 493, 1716, 6371, 2247, 6387};
  }

  static Sample Read(const std::string& file, int columns) {
    const Csv csv = ReadRealData(file).value_or(Csv());
    return csv.Take({csv.names.begin(), csv.names.begin() + columns}, "weight");
  }

  static api::Table FromPosteriors(const std::string& file) {
    const std::vector<double> counts = TrainingCounts();
    return TransformedTable(Read(file, 10),
                            api::Options()
                                .SetDoubles("priors", counts)
                                .SetDoubles("fractions", counts));
  }

  static void ExpectAtEverySeed(const sq_table* table, int n_bins,
                                double least) {
    for (int seed = 0; seed < 10; ++seed) {
      EXPECT_GE(FitBins(table, n_bins, seed).reported(), least)
          << n_bins << " bins, seed " << seed;
    }
  }
};

// The stored scores have seven digits.
TEST_F(Cytometry, PosteriorsGiveTheStoredScores) {
  const Sample stored = Read("hipc_1228_scores.csv", 9);
  const Sample made = RowsOf(FromPosteriors("hipc_1228_posteriors.csv"));
  ASSERT_EQ(made.weights, stored.weights);
  for (size_t at = 0; at < stored.scores.size(); ++at) {
    ASSERT_NEAR(made.scores[at], stored.scores[at],
                5.1e-7 * std::abs(stored.scores[at]))
        << at;
  }
}

TEST_F(Cytometry, BinningByTheLargestRatioKeepsLess) {
  const std::vector<double> counts = TrainingCounts();
  for (const auto& [file, retention] :
       {std::pair{"hipc_1228_posteriors.csv", 0.9056},
        std::pair{"hipc_1228_4marker_posteriors.csv", 0.7364}}) {
    const Sample posteriors = Read(file, 10);
    Bins labels(posteriors.rows());
    for (int64_t i = 0; i < posteriors.rows(); ++i) {
      for (int k = 1; k < 10; ++k) {
        if (posteriors.at(i, k) / counts[k] >
            posteriors.at(i, labels[i]) / counts[labels[i]]) {
          labels[i] = k;
        }
      }
    }
    EXPECT_NEAR(InformationOf(RowsOf(FromPosteriors(file)), labels, 10)
                    .Double("retention"),
                retention, 1e-4);
  }
}

TEST_F(Cytometry, SevenMarkersReachTheBestKnownRetention) {
  const api::Table table = MakeTable(Read("hipc_1228_scores.csv", 9));
  ExpectAtEverySeed(table, 10, 0.9592);
  ExpectAtEverySeed(table, 20, 0.9840);
}

TEST_F(Cytometry, FourMarkersReachTheBestKnownRetention) {
  const api::Table table = FromPosteriors("hipc_1228_4marker_posteriors.csv");
  ExpectAtEverySeed(table, 10, 0.7784);
  ExpectAtEverySeed(table, 20, 0.9028);
}

}  // namespace
}  // namespace scorequant::test
