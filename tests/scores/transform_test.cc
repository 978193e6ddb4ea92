#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "scores/classifier.h"

namespace scorequant::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

api::Report Recipe(int64_t n_inputs, const sq_options* options) {
  return api::Make<api::Report>(sq_transform_report,
                                MakeTransform(n_inputs, options));
}

api::Options WithInput(const char* kind) {
  return api::Options().Set("transform_input", kind);
}

TEST(Transform, TakesCountsAndNamesItsScores) {
  const api::Report recipe =
      Recipe(3, api::Options()
                    .SetDoubles("priors", {1, 1, 2})
                    .SetDoubles("fractions", {500, 300, 200})
                    .SetStrings("input_names", {"p_a", "p_b", "c"})
                    .Set("dependent_component", "p_b"));
  EXPECT_THAT(recipe.Doubles("priors"), ElementsAre(0.25, 0.25, 0.5));
  EXPECT_EQ(recipe.Doubles("fractions"), MixtureFractions());
  EXPECT_EQ(recipe.Int("dependent_component"), 1);
  EXPECT_THAT(recipe.Strings("score_names"), ElementsAre("score_a", "score_c"));
}

TEST(Transform, ScoreNamesStayDistinct) {
  const auto options =
      MixtureOptions().SetStrings("input_names", {"p_a", "a", "b"});
  EXPECT_THAT(Recipe(3, options).Strings("score_names"),
              ElementsAre("score_0", "score_1"));
}

TEST(Transform, OneSplitServesEveryCentralClassifier) {
  const api::Report recipe = Recipe(
      4, WithInput("central")
             .SetDoubles("priors", {40, 60})
             .Set("deltas", 0.1)
             .SetStrings("input_names",
                         {"p_m_minus", "p_m_plus", "p_w_minus", "p_w_plus"}));
  EXPECT_THAT(recipe.Doubles("priors"), ElementsAre(0.4, 0.6, 0.4, 0.6));
  EXPECT_THAT(recipe.Doubles("deltas"), ElementsAre(0.1, 0.1));
  EXPECT_THAT(recipe.Strings("score_names"), ElementsAre("score_m", "score_w"));
}

TEST(Transform, IncompleteOrContradictoryRecipesAreRefused) {
  const auto refusal = [](int64_t n_inputs, const api::Options& options) {
    return RefusalOf([&] { MakeTransform(n_inputs, options); }).message;
  };
  EXPECT_THAT(refusal(3, api::Options().SetDoubles("fractions", {1, 1, 1})),
              HasSubstr("needs priors, which are never assumed"));
  EXPECT_THAT(refusal(3, api::Options().SetDoubles("priors", {1, 1, 1})),
              HasSubstr("either fractions"));
  EXPECT_THAT(refusal(3, MixtureOptions().SetDoubles("yields", {1, 1, 1})),
              HasSubstr("not both"));
  EXPECT_THAT(refusal(3, MixtureOptions({0.5, 0.3, 0.1})),
              HasSubstr("priors sum to 0.9"));
  EXPECT_THAT(refusal(3, MixtureOptions({1, -1, 2})),
              HasSubstr("priors must be positive"));
  EXPECT_THAT(refusal(4, MixtureOptions()),
              HasSubstr("priors has 3 values but needs 4"));
  EXPECT_THAT(refusal(3, MixtureOptions().Set("transform_input", "ratios")),
              HasSubstr("priors do not apply"));
  EXPECT_THAT(refusal(3, MixtureOptions().Set("dependent_component", 3)),
              HasSubstr("outside 0 to 2"));
  EXPECT_THAT(refusal(257, WithInput("scores")), HasSubstr("limit of 256"));
  EXPECT_THAT(refusal(0, WithInput("scores")), HasSubstr("at least 1"));
}

TEST(Transform, DecidesProvenanceAndModel) {
  const Sample rows{2, {0.25, 0.75, 0.5, 0.5}};
  const auto described = [&](api::Options options, const char* provenance) {
    const api::Report report = TableReport(
        TransformedTable(rows, options.Set("provenance", provenance)));
    return report.String("provenance") + " " + report.String("model");
  };
  const auto ratios = WithInput("ratios").SetDoubles("fractions", {1, 1});
  EXPECT_EQ(described(ratios, "unknown"), "estimated_ratio normalized");
  EXPECT_EQ(described(ratios, "exact"), "exact normalized");
  EXPECT_EQ(described(WithInput("components").SetDoubles("yields", {1, 2}),
                      "unknown"),
            "exact intensity");
  EXPECT_EQ(described(WithInput("scores"), "autodiff"), "autodiff unspecified");
  EXPECT_EQ(described(WithInput("posteriors")
                          .SetDoubles("priors", {1, 1})
                          .SetDoubles("yields", {5, 1}),
                      "exact"),
            "estimated_ratio intensity");
  EXPECT_EQ(
      described(
          WithInput("central").SetDoubles("priors", {1, 1}).Set("deltas", 0.1),
          "autodiff"),
      "estimated_ratio normalized");
}

TEST(Transform, ContradictingItsTableIsRefused) {
  const auto refusal = [](const api::Options& options) {
    return RefusalOf([&] {
             TransformedTable({3, {1, 0, 0}}, options);
           })
        .message;
  };
  EXPECT_THAT(refusal(MixtureOptions().Set("model", "intensity")),
              HasSubstr("scores are 'normalized'"));
  EXPECT_THAT(
      refusal(MixtureOptions().SetDoubles("reference_point", {0.1, 0.1, 0.8})),
      HasSubstr("differs from the transform's fractions"));
}

TEST(Transform, ATableGivesItBack) {
  const api::Table table = TransformedTable(
      ExactPosteriors(),
      MixtureOptions().SetStrings("input_names", {"a", "b", "c"}));
  const auto transform = api::Make<api::Transform>(sq_table_transform, table);
  Sample inputs{3, {1, 0, 0, 0, 0.5, 0.5}};
  std::array<double, 4> scores{};
  const auto apply = [&](int64_t n_inputs) {
    api::Check(sq_transform_apply, transform, inputs.scores.data(), 2, n_inputs,
               3, 1, api::Options().Set("row_offset", 100), scores.data(), 2,
               1);
  };
  apply(3);
  EXPECT_THAT(scores, ElementsAre(2, 0, -2.5, testing::DoubleEq(-2.5 / 3)));
  EXPECT_EQ(RefusalOf([&] { apply(2); }).message,
            "inputs is 2 x 2 but must be 2 x 3");
  inputs.at(1, 1) = -1;
  EXPECT_THAT(RefusalOf([&] { apply(3); }).message,
              HasSubstr("row 101, column 1 ('b')"));
  EXPECT_EQ(RefusalOf([] {
              api::Make<api::Transform>(sq_table_transform,
                                        MakeTable(SixRows()));
            }).status,
            SQ_NOT_AVAILABLE);
}

TEST(Transform, TravelsIntoReportsAndRuleFiles) {
  const auto options = MixtureOptions({2, 3, 5})
                           .Set("description", "a histogram")
                           .Set("provenance", "exact");
  const auto fit = api::Make<api::Partition>(
      sq_partition_create, TransformedTable(LadderPosteriors(200), options), 4,
      options);
  const auto fitted = api::Make<api::Rule>(sq_partition_rule, fit);
  const char* text = nullptr;
  api::Check(sq_rule_to_json, fitted, &text);
  const auto loaded = api::Make<api::Rule>(sq_rule_from_json, text,
                                           std::ssize(std::string(text)));

  for (const auto& report : {api::Make<api::Report>(sq_partition_report, fit),
                             api::Make<api::Report>(sq_rule_report, loaded)}) {
    EXPECT_EQ(report.String("information_kind"), "supplied_score_surrogate");
    EXPECT_EQ(report.String("description"), "a histogram");
    EXPECT_THAT(report.String("parameterization"), HasSubstr("fractions"));
    EXPECT_EQ(report.Doubles("reference_point"), MixtureFractions());
    EXPECT_THAT(report.Doubles("transform.priors"), ElementsAre(0.2, 0.3, 0.5));
  }
  const auto inherited = api::Make<api::Transform>(sq_rule_transform, loaded);
  EXPECT_EQ(api::Make<api::Report>(sq_transform_report, inherited).Json(),
            Recipe(3, options).Json());
}

TEST(TableReport, CountsRowsAndClasses) {
  const api::Report report = TableReport(MakeTable(
      {1, {1, 2, 3, 4}, {3, 0, -1, 2}}, api::Options()
                                            .Set("weight_kind", "signed")
                                            .SetInts("classes", {0, 2, 1, 0})));
  EXPECT_EQ(report.Int("n_rows"), 4);
  EXPECT_EQ(report.Int("weighted_rows"), 3);
  EXPECT_EQ(report.Int("negative_rows"), 1);
  EXPECT_EQ(report.Int("n_classes"), 3);
  EXPECT_EQ(report.Double("total_weight"), 4);
  EXPECT_DOUBLE_EQ(report.Double("effective_sample_size"), 16.0 / 14);
  EXPECT_FALSE(report.Has("transform"));
}

}  // namespace
}  // namespace scorequant::test
