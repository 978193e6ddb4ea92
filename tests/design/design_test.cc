// What a design reports, against plain recomputation from the rows.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "design/analyses.h"
#include "numerics/linear_algebra.h"
#include "numerics/random.h"
#include "support/sample.h"

namespace scorequant::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// The sums of a power of a weight column, in the bins of a feature column.
Numbers Binned(const Rows& rows, const Numbers& edges, int feature = 0,
               int weight = 1, int power = 1) {
  Numbers sums(edges.size() + 1);
  // Plain pointers, since tests are not optimized.
  const double* const first = edges.data();
  const double* const last = first + edges.size();
  const double* const end = rows.values.data() + rows.values.size();
  const size_t stride = rows.names.size();
  double* const out = sums.data();
  for (const double* row = rows.values.data(); row != end; row += stride) {
    const double* edge = first;
    while (edge != last && row[feature] >= *edge) ++edge;
    out[edge - first] += std::pow(row[weight], power);
  }
  return sums;
}

// Of SearchAnalysis, or of PlainAnalysis if there is no source "other".
double PlainSigma(const Sources& sources, const Numbers& edges) {
  const Rows& top = sources.at("top");
  const Numbers s = Binned(sources.at("signal"), edges);
  const Numbers s2 = Binned(sources.at("signal"), edges, 0, 1, 2);
  const Numbers b = Binned(top, edges);
  const Numbers b2 = Binned(top, edges, 0, 1, 2);
  std::vector<Numbers> slopes = {s};
  if (sources.contains("other")) {
    slopes.resize(5, Numbers(s.size()));
    AddScaled(std::log(1.1), b, slopes[1]);
    slopes[2] = Binned(top, edges, 0, 2);
    AddScaled(-1, b, slopes[2]);
    AddScaled(0.5, Binned(top, edges, 3), slopes[3]);
    AddScaled(-0.5, Binned(top, edges, 4), slopes[3]);
    slopes[4] = Binned(sources.at("other"), edges);
    AddScaled(-1, b, slopes[4]);
  }
  Matrix information = Matrix::Identity(static_cast<int>(slopes.size()));
  information(0, 0) = 0;
  for (size_t bin = 0; bin < s.size(); ++bin) {
    const double variance = s[bin] + b[bin] + s2[bin] + b2[bin];
    for (int i = 0; i < information.rows(); ++i) {
      for (int j = 0; j < information.rows(); ++j) {
        information(i, j) += slopes[i][bin] * slopes[j][bin] / variance;
      }
    }
  }
  const std::optional<Matrix> covariance = InverseOfDefinite(information);
  return covariance ? std::sqrt((*covariance)(0, 0)) : kInfinity;
}

double LeastEffectiveRows(const Rows& rows, const Numbers& edges) {
  const Numbers sums = Binned(rows, edges);
  const Numbers squares = Binned(rows, edges, 0, 1, 2);
  double least = kInfinity;
  for (size_t b = 0; b < sums.size(); ++b) {
    least = std::min(least, sums[b] > 0 ? sums[b] * sums[b] / squares[b] : 0);
  }
  return least;
}

void ExpectYields(const api::Report& report, const Sources& sources) {
  const Numbers edges = EdgesOf(report);
  EXPECT_THAT(report.Doubles("signal"),
              Pointwise(DoubleNear(1e-9), Binned(sources.at("signal"), edges)));
  EXPECT_THAT(report.Doubles("background"),
              Pointwise(DoubleNear(1e-9), Binned(sources.at("top"), edges)));
}

std::map<std::string, Simulation> AwkwardSimulations() {
  const auto through = [](double (*feature)(double)) {
    return Simulation{1, 8000, feature};
  };
  Simulation negative;
  negative.negative_share = 0.2;
  return {
      {"smooth", {}},
      {"negative weights", negative},
      {"piled up at 0 and 1",
       through([](double t) { return 1 / (1 + std::exp(-15 * (t - 0.5))); })},
      {"piled up at -1 and 1",
       through([](double t) { return std::tanh(8 * (t - 0.5)); })},
      {"exactly 0 and 1",
       through([](double t) { return std::clamp(t / 2.7, 0.0, 1.0); })},
      {"discrete", through([](double t) { return std::round(3 * t) / 10; })},
      {"heavy tail", through([](double t) { return std::exp(20 * t); })},
      {"narrow", through([](double t) { return -1e6 + 1e-3 * t; })},
      {"infinite",
       through([](double t) { return t < -1 ? -kInfinity : 1e-30 * t; })}};
}

TEST(Design, IsExactForItsEdgesWhateverTheFeatureIsLike) {
  for (const auto& [name, simulation] : AwkwardSimulations()) {
    SCOPED_TRACE(name);
    const Sources sources = simulation.Search();
    const api::Report report = Designed(SumsOf(SearchAnalysis(), sources), 6);
    const Numbers edges = EdgesOf(report);
    ExpectYields(report, sources);
    ExpectYields(report.Child("histogram"), sources);
    ExpectYields(report.Child("subdivided"), sources);
    EXPECT_GE(LeastEffectiveRows(sources.at("top"), edges), 10);
    // The polynomial's slope is within 1e-7 of log(1.1).
    EXPECT_NEAR(report.Doubles("sigma_in_sample")[0],
                PlainSigma(sources, edges), 1e-6);
    for (const char* list : {"baselines", "by_bins"}) {
      for (const api::Report& other : report.Children(list)) {
        EXPECT_NEAR(other.Doubles("sigma_in_sample")[0] /
                        PlainSigma(sources, EdgesOf(other)),
                    1, 1e-5);
      }
    }
    const Numbers shares = report.Matrix("systematic_shares")[0];
    EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(),
                                report.Doubles("data_share")[0] +
                                    report.Doubles("simulation_share")[0]),
                1, 1e-6);
  }
}

TEST(Design, LosesLittleToAMonotonicMapOfTheFeature) {
  const auto sigma_of = [](const Simulation& simulation) {
    return Designed(SumsOf(PlainAnalysis(), simulation.Plain()), 6)
        .Doubles("sigma_in_sample")[0];
  };
  const double smooth = sigma_of({1, 8000});
  for (const char* name : {"piled up at 0 and 1", "piled up at -1 and 1",
                           "heavy tail", "narrow"}) {
    EXPECT_NEAR(sigma_of(AwkwardSimulations()[name]) / smooth, 1, 0.02) << name;
  }
}

TEST(Design, WithoutSmoothingEqualsTryingEverySetOfEdges) {
  api::Options options;
  options.Set("smoothing", 0).Set("sigma_tolerance", 0).Set("resamples", 0);
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Sources sources = Simulation{
        seed, 300, [](double t) {
          return std::round(2 * t);
        }}.Search();
    double best = kInfinity;
    for (double a = -6; a < 8; ++a) {
      for (double b = a + 1; b < 8; ++b) {
        for (double c = b + 1; c < 8; ++c) {
          if (LeastEffectiveRows(sources.at("top"), {a, b, c}) < 10) continue;
          best = std::min(best, PlainSigma(sources, {a, b, c}));
        }
      }
    }
    const api::Report report =
        Designed(SumsOf(SearchAnalysis(), sources), 4, options);
    EXPECT_NEAR(report.Doubles("sigma_in_sample")[0] / best, 1, 1e-6);
    EXPECT_EQ(report.Int("proved_optimal"), 1);
  }
}

TEST(Design, AGenerousLimitGivesOnlyBinsThatHelp) {
  const Sums sums = SumsOf(PlainAnalysis(), Simulation().Plain());
  const api::Options options = api::Options().Set("resamples", 0);
  const api::Report generous = Designed(sums, SQ_MAX_BINS, options);
  const api::Report chosen = Designed(sums, 0, options);
  EXPECT_LT(generous.Int("n_bins"), 64);
  EXPECT_LT(chosen.Int("n_bins"), generous.Int("n_bins"));
  EXPECT_NEAR(chosen.Doubles("sigma")[0] / generous.Doubles("sigma")[0], 1,
              0.03);
}

TEST(Design, MeetsEveryFloor) {
  const Sources sources = Simulation().Plain();
  const Sums sums = SumsOf(PlainAnalysis(), sources);
  const auto edges_with = [&](const char* floor, int value) {
    return EdgesOf(Designed(sums, 8, api::Options().Set(floor, value)));
  };
  const Rows& top = sources.at("top");
  EXPECT_GE(LeastEffectiveRows(top, edges_with("min_bin_effective_rows", 90)),
            90);
  EXPECT_THAT(Binned(top, edges_with("min_bin_weight", 70)),
              testing::Each(testing::Ge(70)));
  EXPECT_THAT(Binned(top, edges_with("min_bin_rows", 300), 0, 1, 0),
              testing::Each(testing::Ge(300)));
  EXPECT_GT(LeastEffectiveRows(top, edges_with("min_bin_effective_rows", 0)),
            0);
}

TEST(Design, ThirtyEventsGiveFewBinsAndAWarning) {
  const Sources sources = Simulation{1, 30}.Search();
  const api::Report report = Designed(SumsOf(SearchAnalysis(), sources), 10);
  EXPECT_LE(report.Int("n_bins"), 2);
  EXPECT_GE(LeastEffectiveRows(sources.at("top"), EdgesOf(report)), 10);
  EXPECT_THAT(report.WarningCodes(), Contains("noisy_simulation"));
}

TEST(Design, EdgesBetweenDiscreteValuesHoldInSinglePrecision) {
  const Sources sources = Simulation{
      1, 4000, [](double t) {
        return std::round(3 * t) / 10;
      }}.Plain();
  Rows single = sources.at("top");
  for (double& value : single.values) value = static_cast<float>(value);
  const Numbers edges = EdgesOf(Designed(SumsOf(PlainAnalysis(), sources), 12));
  ASSERT_GT(edges.size(), 5);
  EXPECT_EQ(Binned(single, edges, 0, 1, 0),
            Binned(sources.at("top"), edges, 0, 1, 0));
}

TEST(Design, AConstantFeatureGivesOneBin) {
  const Sources sources =
      Simulation{1, 100, [](double) { return 0.3; }}.Plain();
  const api::Report report = Designed(SumsOf(PlainAnalysis(), sources), 0);
  EXPECT_THAT(report.Json(), testing::HasSubstr("\"edges\":[[]]"));
  ExpectYields(report, sources);
}

// The joint score is x plus noise, so a bin's true mean score is its centre.
// One seed's error scatters by 12%, and the mean of these by 1.2%.
TEST(Design, ForecastsTheErrorOfIndependentSimulation) {
  constexpr int kSeeds = 100;
  constexpr int kRows = 4000;
  Analysis analysis;
  analysis.Sample("all").Modifier("c", "linear", "all");
  analysis.Set("modifier.score", "score");
  double fresh = 0;
  double in_sample = 0;
  double forecast = 0;
  int covered = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    Random random(seed, 0);
    Rows rows{{"x", "w", "score"}, Numbers(3 * kRows, 1)};
    for (int i = 0; i < kRows; ++i) {
      rows.at(i, 0) = 2 * random.Uniform() - 1;
      rows.at(i, 2) = rows.at(i, 0) + (random.Below(2) == 0 ? 4 : -4);
    }
    const api::Report report = Designed(SumsOf(analysis, {{"all", rows}}), 20);
    Numbers edges = EdgesOf(report);
    edges.push_back(1);
    double information = 0;
    double low = -1;
    for (const double high : edges) {
      // With unit weights, the simulation doubles a bin's variance.
      information +=
          kRows * (high - low) / 2 * std::pow((high + low) / 2, 2) / 2;
      low = high;
    }
    const double truth = 1 / std::sqrt(information);
    const double sigma = report.Doubles("sigma")[0];
    fresh += truth;
    forecast += sigma;
    in_sample += report.Doubles("sigma_in_sample")[0];
    covered += std::abs(sigma - truth) < 2 * report.Doubles("sigma_error")[0];
  }
  EXPECT_LT(in_sample / fresh, 0.93);
  EXPECT_NEAR(forecast / fresh, 1, 0.03);
  EXPECT_GE(covered, 85);
}

TEST(Design, TheErrorOfSigmaAllowsForAHeavyRowThatWasNotDrawn) {
  Sources sources = Simulation{0, 40000}.Plain();
  Sources merged = sources;
  Rows& jets = sources["jets"] = {merged["top"].names, {}};
  for (int i = 0; i < 100; ++i) {
    for (Numbers* values : {&jets.values, &merged["top"].values})
      values->insert(values->end(), {0.008 * i, 5, 0, 0, 0});
  }
  const Numbers edges = {0.8};
  const double without = PlainSigma(merged, edges);
  Numbers& values = merged["top"].values;
  values.insert(values.end(), {0.9, 5, 0, 0, 0});
  const double effect = std::log(PlainSigma(merged, edges) / without);

  const api::Report report = ReportOf(
      WithEdges(SumsOf(PlainAnalysis().Sample("jets"), sources), edges));
  EXPECT_NEAR(report.Doubles("sigma_error")[0] / report.Doubles("sigma")[0],
              effect, effect / 10);
}

TEST(Design, EqualRowsDoNotInflateTheForecast) {
  Simulation simulation{1, 20000, [](double t) { return std::round(t); }, 0};
  const api::Report tied =
      Designed(SumsOf(SearchAnalysis(), simulation.Search()), 5);
  simulation.weight_spread = 1e-6;
  const api::Report untied =
      Designed(SumsOf(SearchAnalysis(), simulation.Search()), 5);
  const double error = untied.Doubles("sigma_error")[0];
  EXPECT_NEAR(tied.Doubles("sigma")[0], untied.Doubles("sigma")[0], error);
  EXPECT_NEAR(std::log(tied.Doubles("sigma_error")[0] / error), 0, std::log(2));
}

TEST(Design, EventNumbersPairAVariationsOwnFiles) {
  Sources sources = Simulation().Plain();
  Rows& top = sources["top"];
  top.names = {"x", "w", "event", "x_up", "unused"};
  for (int64_t i = 0; i < top.size(); ++i) top.at(i, 2) = i;
  const auto sigma_of = [&](const char* key, const char* value) {
    Analysis analysis = PlainAnalysis();
    analysis.Set("sample.event", "event");
    analysis.Modifier("energy", "histosys", "top").Set(key, value);
    return Designed(SumsOf(analysis, sources), 5).Doubles("sigma")[0];
  };
  const double in_columns = sigma_of("modifier.up.columns.x", "x_up");
  sources["shifted"] = {{"unused", "w", "event", "x", "y"}, top.values};
  EXPECT_NEAR(sigma_of("modifier.up.files", "shifted"), in_columns, 1e-9);
}

TEST(Design, AVariationThatNamesItsSamplesFilesIsPairedWithIt) {
  Analysis analysis = PlainAnalysis();
  analysis.Modifier("energy", "histosys", "top")
      .Set("modifier.up.columns.x", "x_up");
  const Sources sources = Simulation().Plain();
  const Numbers sigma = Designed(SumsOf(analysis, sources), 5).Doubles("sigma");
  analysis.Set("modifier.up.files", "top");
  EXPECT_EQ(Designed(SumsOf(analysis, sources), 5).Doubles("sigma"), sigma);
}

// Other events are wider by 4%, which is about as much as their noise. One
// seed's sigma scatters by 25%, and the mean of these by 3%.
TEST(Design, ForecastsTheTrueEffectOfANoisyVariation) {
  constexpr int kSeeds = 60;
  constexpr double kWider = 1.04;
  Analysis analysis = PlainAnalysis();
  analysis.Modifier("shower", "histosys", "top")
      .Set("modifier.up.files", "other");
  double in_sample = 0;
  double forecast = 0;
  int covered = 0;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Simulation simulation{seed, 3000, [](double t) { return t; }, 0};
    Sources sources = simulation.Plain();
    simulation.feature = [](double t) { return kWider * t; };
    sources["other"] = simulation.Draw(3000, 2000, 0, 2);
    const api::Report report = Designed(SumsOf(analysis, sources), 10);

    Numbers edges = EdgesOf(report);
    edges.push_back(kInfinity);
    Matrix information(2, 2, Numbers{0, 0, 0, 1});
    double low = -kInfinity;
    for (const double high : edges) {
      const auto share = [&](double mean, double width) {
        const double unit = width * std::sqrt(2.0);
        return (std::erf((high - mean) / unit) -
                std::erf((low - mean) / unit)) /
               2;
      };
      const double s = 60 * share(2, 1);
      const double b = 2000 * share(0, 1);
      const Numbers m = {s, 2000 * share(0, kWider) - b};
      const double variance = s * (1 + 60.0 / 1500) + b * (1 + 2000.0 / 3000);
      for (int i = 0; i < 2; ++i)
        AddScaled(m[i] / variance, m, information.row(i));
      low = high;
    }
    const double truth =
        std::sqrt(InverseOfDefinite(information).value_or(Matrix(1, 1))(0, 0));
    const double sigma = report.Doubles("sigma")[0];
    forecast += sigma / truth / kSeeds;
    in_sample += report.Doubles("sigma_in_sample")[0] / truth / kSeeds;
    covered += std::abs(sigma - truth) < 2 * report.Doubles("sigma_error")[0];
  }
  EXPECT_LT(in_sample, 0.93);
  EXPECT_GT(forecast, 0.94);
  EXPECT_LT(forecast, 1.15);
  EXPECT_GE(covered, 0.85 * kSeeds);
}

// With equal weights and discrete features, rows are alike in different files,
// and in one file but for their scores. Weights that differ a little break
// those ties, and change nothing else.
TEST(Design, EqualRowsKeepTheirNoise) {
  constexpr int kSeeds = 12;
  const auto mean_error = [](const Analysis& analysis, bool only_top,
                             double weight_spread) {
    double sum = 0;
    for (uint64_t seed = 0; seed < kSeeds; ++seed) {
      Sources sources =
          Simulation{
              seed, 2000,
              [](double t) { return std::clamp(std::round(2 * t), -1.0, 4.0); },
              weight_spread}
              .Search();
      Random random(seed, 0);
      for (auto& [name, rows] : sources) {
        rows.names = {"x", "w", "score", "y", "unused"};
        for (int64_t i = 0; i < rows.size(); ++i) {
          rows.at(i, 2) = rows.at(i, 0) + 20 * (random.Uniform() - 0.5);
          rows.at(i, 3) = 0;
        }
      }
      std::erase_if(sources, [&](const auto& source) {
        return only_top && source.first != "top";
      });
      const api::Report report = Designed(SumsOf(analysis, sources), 6);
      sum += report.Doubles("sigma_error")[0] / report.Doubles("sigma")[0];
    }
    return sum / kSeeds;
  };
  const auto expect_alike = [&](const Analysis& analysis, bool only_top) {
    EXPECT_NEAR(std::log(mean_error(analysis, only_top, 0) /
                         mean_error(analysis, only_top, 1e-6)),
                0, 0.4);
  };
  Analysis varied = PlainAnalysis();
  varied.Modifier("shower", "histosys", "top")
      .Set("modifier.up.files", "other");
  expect_alike(varied, false);
  expect_alike(varied.Set("on", Texts{"x", "y"}), false);
  Analysis scored;
  scored.Sample("top")
      .Modifier("c", "linear", "top")
      .Set("modifier.score", "score");
  expect_alike(scored.Set("on", Texts{"x", "y"}), true);
}

TEST(Design, AValueAndAScaleOfTheSameProductAreTheSameModel) {
  const Sources sources = Simulation().Plain();
  const auto designed = [&](double mu, double signal_scale) {
    Analysis analysis;
    analysis.Sample("signal").Set("sample.scale", signal_scale).Sample("top");
    analysis.Modifier("mu", "normfactor", "signal").Set("modifier.value", mu);
    return Designed(SumsOf(analysis, sources), 5);
  };
  for (const double mu : {1.0, 0.0}) {
    const api::Report plain = designed(mu, 1);
    const api::Report scaled = designed(mu / 1024, 1024);
    EXPECT_EQ(EdgesOf(scaled), EdgesOf(plain));
    for (const char* name : {"sigma", "sigma_in_sample", "limit"}) {
      EXPECT_NEAR(1024 * scaled.Doubles(name)[0] / plain.Doubles(name)[0], 1,
                  1e-5)
          << name;
    }
    EXPECT_NEAR(scaled.Doubles("significance")[0],
                plain.Doubles("significance")[0], 1e-6);
  }
}

TEST(Baselines, FollowTheirDefinitions) {
  const Sources sources = Simulation{1, 40000}.Plain();
  const std::vector<api::Report> baselines =
      Designed(SumsOf(PlainAnalysis(), sources), 5).Children("baselines");
  ASSERT_EQ(baselines.size(), 3);
  EXPECT_THAT(EdgesOf(baselines[0]), ElementsAre(0.2, 0.4, 0.6, 0.8));
  EXPECT_THAT(Binned(sources.at("signal"), EdgesOf(baselines[1])),
              testing::Each(DoubleNear(12, 0.2)));
  Numbers mixture(5);
  AddScaled(2.5 / 60, Binned(sources.at("signal"), EdgesOf(baselines[2])),
            mixture);
  AddScaled(2.5 / 2000, Binned(sources.at("top"), EdgesOf(baselines[2])),
            mixture);
  EXPECT_THAT(mixture, testing::Each(DoubleNear(1, 0.03)));
}

TEST(Baselines, AClearlyBetterOneIsReturned) {
  // Blurring this wide hides where the signal ends.
  Sources sources = Simulation{1, 40000}.Plain();
  for (auto& [name, rows] : sources) {
    const double width = name == "signal" ? 1.0 / 8 : 1;
    for (int64_t i = 0; i < rows.size(); ++i) {
      rows.at(i, 0) = 0.5 * (1 - width) / (7.0 / 8) + width * i / rows.size();
    }
  }
  const api::Report report = Designed(
      SumsOf(PlainAnalysis(), sources), 8,
      api::Options().Set("smoothing", 16).Set("sigma_tolerance", 0.02));
  EXPECT_EQ(report.String("method"), "equal_width");
  EXPECT_THAT(report.WarningCodes(), Contains("baseline_returned"));
  ExpectYields(report, sources);
}

TEST(GivenEdges, AreAssessedExactlyAndCompared) {
  const Sources sources = Simulation{1, 20000}.Search();
  const Numbers edges = {1.0 / 3, 2.0 / 3, 0.91};
  const Sums sums = SumsOf(SearchAnalysis(), sources,
                           api::Options().SetDoubles("exact_edges", edges));
  const Design given = WithEdges(sums, edges);
  const api::Report report = ReportOf(given);
  ExpectYields(report, sources);
  EXPECT_NEAR(report.Doubles("sigma_in_sample")[0], PlainSigma(sources, edges),
              1e-6);
  EXPECT_THAT(report.WarningCodes(), Contains("bins_below_floors"));

  const auto found = api::Make<Design>(sq_design_create, sums, 6, nullptr);
  const auto compared = api::Make<api::Report>(sq_design_compare, found, given);
  EXPECT_LT(compared.Doubles("ratio")[0] + compared.Doubles("ratio_error")[0],
            1);
  ExpectYields(ReportOf(Finished(WithEdges(sums, {1.0 / 7}), sources)),
               sources);
  EXPECT_EQ(RefusalOf([&] {
              WithEdges(sums, {0.5, 0.5});
            }).status,
            SQ_INVALID_ARGUMENT);
}

TEST(Histograms, SpanTheirOuterEdges) {
  const Numbers edges = {0, 0.25, 0.5, 0.75, 1};
  const Numbers yields = {40, 30, 20, 10};
  const Sums sums = SumsOf(PlainAnalysis(), {});
  for (const char* name : {"signal", "top"}) {
    api::Check(sq_sums_add_histogram, sums, name, edges.data(), yields.data(),
               yields.data(), 4);
  }
  const api::Report report = Designed(sums, 2);
  EXPECT_THAT(report.Matrix("range")[0], ElementsAre(0, 1));
  EXPECT_THAT(EdgesOf(report.Child("baselines")), ElementsAre(0.5));
}

TEST(Histograms, GiveTheBinsOfTheirRows) {
  const Sources sources =
      Simulation{1, 4000, [](double t) { return std::floor(4 * t); }}.Plain();
  Numbers inner(60);
  std::iota(inner.begin(), inner.end(), -30);
  Numbers edges = inner;
  edges.insert(edges.begin(), -kInfinity);
  edges.push_back(kInfinity);
  const Sums sums = SumsOf(PlainAnalysis(), {});
  for (const auto& [name, rows] : sources) {
    api::Check(sq_sums_add_histogram, sums, name.c_str(), edges.data(),
               Binned(rows, inner).data(), Binned(rows, inner, 0, 1, 2).data(),
               61);
  }
  const api::Options options = api::Options().Set("smoothing", 0);
  const api::Report report = Designed(sums, 5, options);
  EXPECT_EQ(EdgesOf(report),
            EdgesOf(Designed(SumsOf(PlainAnalysis(), sources), 5, options)));
  ExpectYields(report, sources);
  EXPECT_EQ(report.Doubles("sigma"), report.Doubles("sigma_in_sample"));
  EXPECT_THAT(report.WarningCodes(), Contains("sigma_in_sample"));
}

}  // namespace
}  // namespace scorequant::test
