#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "classified.h"
#include "support/oracle.h"

namespace scorequant::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Evaluation, GivesReportedAndDeliveredSideBySide) {
  const Classified events(3000, 1);
  const api::Options estimated =
      api::Options().Set("provenance", "estimated_ratio");
  const api::Options exact = api::Options().Set("provenance", "exact");
  const api::Report report = EvaluationOf(
      MakeTable(events.estimated, estimated), events.labels,
      MakeTable(events.exact, exact), api::Options().Set("score_error", 0.1));
  const double reported = OracleRetention(events.estimated, events.labels, 4);
  const double delivered = OracleRetention(events.exact, events.labels, 4);
  EXPECT_NEAR(report.Double("information.retention"), reported, 1e-12);
  EXPECT_NEAR(report.Double("delivered.retention"), delivered, 1e-12);
  EXPECT_NEAR(report.Double("gap.estimate"), reported - delivered, 1e-12);
  EXPECT_EQ(report.Child("delivered_interval").Json(),
            IntervalOf(events.exact, events.labels, exact).Json());
  EXPECT_THAT(report.Child("interval").WarningCodes(),
              testing::AllOf(Contains("surrogate"),
                             Not(Contains("rule_not_classifier"))));
  EXPECT_LT(report.Double("gap.standard_error"),
            std::hypot(report.Double("interval.standard_error"),
                       report.Double("delivered_interval.standard_error")));
  EXPECT_LT(report.Double("true_retention_floor"),
            report.Double("information.bracket.lower"));
  EXPECT_FALSE(report.Has("delivered.bracket"));
  EXPECT_FALSE(report.Has("class_information"));
}

TEST(Evaluation, TruthIsNoMoreExactThanItsProvenance) {
  const Classified events(300, 2);
  const api::Report report = EvaluationOf(
      MakeTable(events.exact, api::Options().Set("provenance", "exact")),
      events.labels, MakeTable(Mapped(events.exact, {{1, 2}, {3, -1}})));
  EXPECT_EQ(report.String("delivered.information_kind"),
            "supplied_score_surrogate");
  EXPECT_EQ(report.String("gap.status"), "zero_variance");
  EXPECT_FALSE(report.Has("gap.verdict"));
}

TEST(Evaluation, MatchesSomeTrueScoresByNameOrByOption) {
  const Classified events(1000, 3);
  const auto second = [](const Sample& both) {
    return Mapped(both, {{0}, {1}});
  };
  const api::Table table = MakeTable(
      events.estimated, api::Options().SetStrings("column_names", {"a", "b"}));
  const api::Table unnamed = MakeTable(second(events.exact));
  const api::Report alone =
      EvaluationOf(MakeTable(second(events.estimated)), events.labels, unnamed);
  for (const api::Report& report :
       {EvaluationOf(table, events.labels,
                     MakeTable(second(events.exact),
                               api::Options().Set("column_names", "b"))),
        EvaluationOf(table, events.labels, unnamed,
                     api::Options().Set("truth_columns", "b"))}) {
    for (const char* name : {"gap.retention_a", "gap.jackknife_lower",
                             "delivered_interval.jackknife_upper"}) {
      EXPECT_NEAR(report.Double(name), alone.Double(name), 1e-12) << name;
    }
    EXPECT_THAT(report.WarningCodes(), ElementsAre("partial_truth"));
  }
  EXPECT_THAT(
      RefusalOf([&] { EvaluationOf(table, events.labels, unnamed); }).message,
      HasSubstr("truth_columns"));
  const api::Options profiled = api::Options()
                                    .Set("criterion", "profiled")
                                    .Set("interest", "a")
                                    .Set("truth_columns", "b");
  EXPECT_THAT(RefusalOf([&] {
                EvaluationOf(table, events.labels, unnamed, profiled);
              }).message,
              HasSubstr("('a') is of interest"));
}

TEST(Evaluation, SomeColumnsAreJudgedWithTheirOwnRounding) {
  const Sample exact =
      Mapped(GaussianSample(2000, 2, 1), {{1, 0, 0}, {0, 1, 0.43}});
  const auto last_two = [](const Sample& all) {
    return Mapped(all, {{0, 0}, {1, 0}, {0, 1}});
  };
  Sample saved = exact;
  for (int64_t i = 0; i < std::ssize(saved.scores); ++i) {
    if (i % 3 == 2) saved.scores[i] = std::round(100 * saved.scores[i]) / 100;
  }
  const Bins labels = BySigns(exact, 2);
  const api::Report report =
      EvaluationOf(MakeTable(saved), labels, MakeTable(last_two(exact)),
                   api::Options().SetInts("truth_columns", {1, 2}));
  // The sign of one Gaussian direction keeps 2 / pi of it.
  EXPECT_NEAR(report.Double("gap.retention_a"), 2 / std::numbers::pi, 0.03);
}

TEST(Evaluation, InterestAndOutsideInformationFollowTheTruthsOrder) {
  const Classified events(500, 4);
  const Goal goal{"profiled", {0}, {0, 0, 0, 200}};
  const api::Report report = EvaluationOf(
      MakeTable(events.estimated,
                api::Options().SetStrings("column_names", {"a", "b"})),
      events.labels,
      MakeTable(Mapped(events.exact, {{0, 1}, {1, 0}}),
                api::Options().SetStrings("column_names", {"b", "a"})),
      api::Options()
          .Set("criterion", "profiled")
          .Set("interest", "a")
          .SetDoubles("outside_information", goal.outside));
  EXPECT_NEAR(report.Double("delivered_interval.estimate"),
              OracleRetention(events.exact, events.labels, 4, goal), 1e-12);
}

TEST(Evaluation, RefusesTrueScoresOfOtherRows) {
  Classified events(100, 5);
  const api::Table table = MakeTable(events.estimated);
  const auto refusal = [&](const Sample& truth) {
    return RefusalOf(
               [&] { EvaluationOf(table, events.labels, MakeTable(truth)); })
        .message;
  };
  EXPECT_THAT(refusal(Classified(99, 5).exact), HasSubstr("truth has 99 rows"));
  events.exact.weights[7] = 2;
  EXPECT_THAT(refusal(events.exact), HasSubstr("row 7 has weight"));
}

TEST(Evaluation, ABinOfNegativeWeightIsAStatus) {
  const api::Options options = api::Options()
                                   .Set("weight_kind", "signed")
                                   .SetInts("classes", {0, 1, 0, 1})
                                   .SetDoubles("fractions", {1, 1});
  const api::Table table =
      MakeTable({1, {-1, -2, 1, 3}, {10, 10, 10, -1}}, options);
  const api::Report report = EvaluationOf(table, {0, 0, 1, 2}, table, options);
  EXPECT_FALSE(report.Has("information"));
  for (const char* name :
       {"interval.status", "gap.status", "class_information.status"}) {
    EXPECT_EQ(report.String(name), "nonpositive_weight");
  }
  EXPECT_THAT(report.Child("warnings").String("text"),
              HasSubstr("bin 2 has weight -1"));
}

api::Report ClassReportOf(const Classified& events, api::Options options) {
  options.SetInts("classes", events.classes);
  return EvaluationOf(MakeTable(events.estimated, options), events.labels,
                      nullptr, options)
      .Child("class_information");
}

TEST(ClassInformation, FindsWhatTheTrueScoresKeepWithoutThem) {
  const Classified events(100000, 6);
  const api::Report truth = InformationOf(events.exact, events.labels, 4);
  const Grid binned = truth.Matrix("fisher_binned");
  double weight = 0;
  for (const double part : truth.Doubles("bin_weights")) weight += part;
  const double size =
      std::sqrt(binned[0][0] * binned[1][1] - binned[0][1] * binned[0][1]) /
      weight;

  const api::Report report =
      ClassReportOf(events, api::Options().SetDoubles("fractions", {5, 3, 2}));
  EXPECT_NEAR(report.Double("jackknife_estimate"), size,
              3 * report.Double("standard_error"));
  EXPECT_LT(report.Double("standard_error"), 0.01 * size);
  EXPECT_GT(std::abs(report.Double("reported_estimate") - size),
            10 * report.Double("standard_error"));
  for (int j = 0; j < 2; ++j) {
    EXPECT_NEAR(
        report.Doubles("sigma_binned")[j] / truth.Doubles("sigma_binned")[j], 1,
        0.02);
  }
  EXPECT_THAT(report.WarningCodes(), IsEmpty());
}

TEST(ClassInformation, TheMatrixLeavesOutEachRowsProductWithItself) {
  Classified events(40, 7);
  events.labels[0] = 5;  // A lone row adds nothing.
  const std::vector<double> yields = {50, 30, 20};
  Grid expected(3, std::vector<double>(3));
  for (int bin = 0; bin < 4; ++bin) {
    double weight = 0, pairs = 0;
    Grid products(3, std::vector<double>(3));
    for (int i = 0; i < 40; ++i) {
      if (events.labels[i] != bin) continue;
      weight += events.exact.weights[i];
      for (int k = 0; k < 40; ++k) {
        if (k == i || events.labels[k] != bin) continue;
        const double both = events.exact.weights[i] * events.exact.weights[k];
        const int64_t a = events.classes[i], b = events.classes[k];
        pairs += both;
        products[a][b] += both / (yields[a] * yields[b]);
      }
    }
    for (int entry = 0; entry < 9; ++entry) {
      expected[entry / 3][entry % 3] +=
          weight * products[entry / 3][entry % 3] / pairs;
    }
  }
  const api::Report report =
      ClassReportOf(events, api::Options().SetDoubles("yields", yields));
  for (int j = 0; j < 3; ++j) {
    EXPECT_THAT(report.Matrix("fisher_binned")[j],
                testing::Pointwise(testing::DoubleNear(1e-15), expected[j]));
  }
  EXPECT_FALSE(report.Has("ratio"));  // Three parameters, but two columns.
}

TEST(ClassInformation, TakesTheTablesTransformAndMatchesClassesByName) {
  const Classified events(2000, 8);
  const api::Report expected =
      ClassReportOf(events, api::Options()
                                .SetDoubles("fractions", events.fractions)
                                .Set("dependent_component", 0));
  std::vector<int64_t> reversed = events.classes;
  for (int64_t& own : reversed) own = 2 - own;
  const std::vector<double> ratios = GaussianSample(6000, 1, 1).weights;
  for (const std::string prefix : {"", "p_"}) {
    const auto transform = api::Make<api::Transform>(
        sq_transform_create, 3,
        api::Options()
            .Set("transform_input", "ratios")
            .SetStrings("input_names",
                        {prefix + "x", prefix + "y", prefix + "z"})
            .SetDoubles("fractions", events.fractions)
            .Set("dependent_component", prefix + "x"));
    const auto table =
        api::Make<api::Table>(sq_table_from_transform, transform, ratios.data(),
                              2000, 3, 3, 1, events.exact.weights.data(),
                              api::Options()
                                  .SetInts("classes", reversed)
                                  .SetStrings("class_names", {"z", "y", "x"}));
    EXPECT_THAT(EvaluationOf(table, events.labels)
                    .Doubles("class_information.sigma_binned"),
                testing::Pointwise(testing::DoubleNear(1e-12),
                                   expected.Doubles("sigma_binned")));
  }
}

TEST(ClassInformation, FlagsRowsThatDoNotFollowTheModel) {
  const Classified events(2000, 9);

  const api::Table table = MakeTable(
      events.exact, api::Options().SetInts("classes", events.classes));
  const api::Report uneven =
      EvaluationOf(table, events.labels, nullptr,
                   api::Options().SetDoubles("fractions", {1, 1, 1}));
  EXPECT_FALSE(uneven.Has("class_information"));
  EXPECT_THAT(uneven.WarningCodes(), ElementsAre("class_shares"));
  const api::Report report =
      EvaluationOf(table, events.labels, nullptr,
                   api::Options().SetDoubles("fractions", {1, 1}));
  EXPECT_FALSE(report.Has("class_information"));
  EXPECT_THAT(report.WarningCodes(), ElementsAre("class_count"));
  EXPECT_THAT(EvaluationOf(table, events.labels).WarningCodes(),
              Not(Contains("class_count")));
}

TEST(Comparison, NamesTheHigherAndFindsNoVarianceBetweenEqualPartitions) {
  const Sample sample = GaussianSample(1000, 2, 1);
  const Bins good = BySigns(sample, 2), poor = BySigns(sample, 2, 1);
  EXPECT_EQ(ComparisonOf(sample, good, poor).String("verdict"), "a_higher");
  EXPECT_EQ(ComparisonOf(sample, poor, good).String("verdict"), "b_higher");
  const api::Report same = ComparisonOf(sample, good, Renamed(good));
  EXPECT_EQ(same.String("jackknife_status"), "zero_variance");
  EXPECT_NEAR(same.Double("estimate"), 0, 1e-14);
  const api::Report lost =
      ComparisonOf(sample, good, BySigns(sample, 1),
                   api::Options().Set("model", "normalized"));
  EXPECT_EQ(lost.String("status"), "too_few_cells");
  EXPECT_THAT(lost.Child("warnings").String("text"),
              testing::StartsWith("B: "));
}

}  // namespace
}  // namespace scorequant::test
