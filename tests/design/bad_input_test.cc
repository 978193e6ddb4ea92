#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "design/analyses.h"
#include "support/sample.h"

namespace scorequant::test {
namespace {

using testing::Contains;

void ExpectRefusal(int32_t status, const char* message,
                   const std::function<void()>& action) {
  const Refusal refusal = RefusalOf(action);
  EXPECT_EQ(refusal.status, status) << refusal.message;
  EXPECT_THAT(refusal.message, testing::HasSubstr(message));
}

void ExpectBadModel(int32_t status, const char* message,
                    const Analysis& analysis) {
  ExpectRefusal(status, message, [&] { SumsOf(analysis, {}); });
}

TEST(BadInput, UnknownNamesGetTheNearestMatch) {
  ExpectRefusal(SQ_UNKNOWN_NAME,
                "'sample.wieght'; did you mean 'sample.weight'",
                [] { PlainAnalysis().Set("sample.wieght", "w"); });
  ExpectRefusal(SQ_UNKNOWN_NAME, "did you mean 'modifier.up.columns.COLUMN'",
                [] { PlainAnalysis().Set("modifier.up.column.BDTOUT", "y"); });
  ExpectRefusal(SQ_UNKNOWN_NAME, "did you mean 'histosys'",
                [] { PlainAnalysis().Set("modifier.type", "histsys"); });
  ExpectBadModel(SQ_UNKNOWN_NAME, "no sample 'tops'; did you mean 'top'",
                 PlainAnalysis().Modifier("k", "normfactor", "tops"));
  ExpectBadModel(SQ_UNKNOWN_NAME, "did you mean 'mu'",
                 PlainAnalysis().Set("interest", "mus"));
  ExpectRefusal(SQ_UNKNOWN_NAME, "did you mean 'signal'", [] {
    SumsOf(PlainAnalysis(), {{"sigal", {{"x", "w"}, {}}}});
  });
  ExpectRefusal(SQ_UNKNOWN_NAME, "'top' named 'w_up'; did you mean 'wup'", [] {
    SumsOf(SearchAnalysis(), {{"top", {{"x", "w", "wup", "x_down"}, {}}}});
  });
}

TEST(BadInput, AnInconsistentModelIsRefused) {
  constexpr int32_t kInvalid = SQ_INVALID_ARGUMENT;
  const auto with = [](const char* type, const char* name = "k") {
    return PlainAnalysis().Modifier(name, type, "top");
  };
  ExpectRefusal(SQ_WRONG_TYPE, "takes one number",
                [] { PlainAnalysis().Set("sample.scale", "2"); });
  ExpectBadModel(kInvalid, "two samples", PlainAnalysis().Sample("top"));
  ExpectBadModel(kInvalid, "'interest' must name", with("normfactor"));
  ExpectBadModel(kInvalid, "needs a 'score'", with("linear"));
  ExpectBadModel(kInvalid, "needs 'up'", with("histosys"));
  ExpectBadModel(kInvalid, "positive", with("normsys").Set("modifier.up", -1));
  ExpectBadModel(kInvalid, "is for a normsys",
                 with("histosys").Set("modifier.up", 1.1));
  ExpectBadModel(kInvalid, "cannot share",
                 with("normsys", "mu").Set("modifier.up", 1.1));
  ExpectBadModel(kInvalid, "given twice",
                 PlainAnalysis().Modifier("mu", "normfactor", "signal"));
  ExpectBadModel(kInvalid, "are the same rows",
                 with("histosys")
                     .Set("modifier.samples", Texts{"signal", "top"})
                     .Set("modifier.up.files", "other"));
}

TEST(BadInput, InconsistentChannelsAreRefused) {
  constexpr int32_t kInvalid = SQ_INVALID_ARGUMENT;
  const auto with = [] { return PlainAnalysis().Channel("a", 0); };
  ExpectBadModel(kInvalid, "two channels", with().Channel("a", 1));
  ExpectBadModel(kInvalid, "'x' twice", with().Set("on", Texts{"x", "x"}));
  ExpectBadModel(kInvalid, "whole number", with().Set("channel.bins", 2.5));
  ExpectBadModel(kInvalid, "has both",
                 with().Set("channel.bins", 2).Set("channel.edges", 1));
  ExpectBadModel(kInvalid, "must name one column",
                 with().Set("on", Texts{"x", "y"}).Set("channel.edges", 1));
  ExpectBadModel(
      kInvalid, "takes one column",
      with().Set("on", Texts{"x", "y"}).Set("channel.shape", "edges"));
  const Sources sources = Simulation{0, 200}.Plane();
  ExpectRefusal(SQ_INVALID_DATA,
                "is in both the channel 'a' and the channel 'b'", [&] {
                  SumsOf(with().Channel("b", 0), {{"top", sources.at("top")}});
                });
  ExpectRefusal(SQ_INVALID_DATA, "the channel 'b' has no rows", [&] {
    Designed(SumsOf(SearchAnalysis().Channel("a", 0).Channel("b", 7), sources),
             2);
  });
}

TEST(BadInput, SignalsAreMatchedAsInAFit) {
  const auto interest = [](const Texts& signals) {
    Analysis analysis;
    analysis.Set("class", "class")
        .Set("class_names", Texts{"top", "ttH", "Sig"});
    return api::Make<api::Report>(sq_analysis_report,
                                  analysis.Set("signal_class", signals))
        .Strings("interest");
  };
  EXPECT_EQ(interest({"p_TTH"}), Texts{"mu_ttH"});
  EXPECT_EQ(interest({}), Texts{"mu_Sig"});
  ExpectRefusal(SQ_UNKNOWN_NAME, "did you mean 'ttH'",
                [&] { interest({"ttHH"}); });
}

TEST(BadInput, ManyFilesDoNotCrowdOutTheCause) {
  Analysis analysis = PlainAnalysis();
  Texts files(100, "simulation/of/the/top/quark.");
  for (size_t i = 0; i < files.size(); ++i) files[i] += std::to_string(i);
  analysis.Set("sample.files", files);
  const std::string source =
      api::Make<api::Report>(sq_analysis_report, analysis)
          .Child("sources", 1)
          .String("name");
  ExpectRefusal(SQ_UNKNOWN_NAME, "named 'w'; did you mean", [&] {
    SumsOf(analysis, {{source, {{"x", "ww"}, {}}}});
  });
}

TEST(BadInput, NoTableTakesJointScores) {
  const Sample sample = GaussianSample(50, 1, 1);
  const auto named = [] {
    return api::Options().SetStrings("column_names", {"Joint_score_cW"});
  };
  ExpectRefusal(SQ_REFUSED, "'linear' modifier", [&] {
    MakeTable(sample, api::Options().Set("provenance", "joint"));
  });
  ExpectRefusal(SQ_REFUSED, "named as a joint score",
                [&] { MakeTable(sample, named()); });
  EXPECT_NO_THROW(MakeTable(sample, named().Set("provenance", "exact")));
}

TEST(BadInput, ANanIsRefusedWithItsRowAndAddsNothing) {
  const Sources sources = Simulation{1, 600}.Search();
  const Sums sums = SumsOf(SearchAnalysis(), sources);
  const std::string before = Designed(sums, 3).Json();
  for (int column = 0; column < 5; ++column) {
    Rows rows = sources.at("top");
    rows.at(500, column) = NAN;
    const std::string message =
        "row 1500 of 'top' has nan in the column '" + rows.names[column] + "'";
    ExpectRefusal(SQ_INVALID_DATA, message.c_str(), [&] {
      AddRows(sums, "top", rows, 0, rows.size(),
              api::Options().Set("row_offset", 1000));
    });
  }
  ExpectRefusal(SQ_INVALID_DATA, "overflow", [&] {
    AddRows(sums, "signal", {{"x", "w"}, {0.5, 1e200}}, 0, 1);
  });
  EXPECT_EQ(Designed(sums, 3).Json(), before);
}

TEST(BadInput, ASignalOrVariationWithNothingInItIsRefused) {
  Sources sources = Simulation{1, 600}.Plain();
  ExpectRefusal(SQ_INVALID_DATA, "'shower up' of the sample 'top' has no rows",
                [&] { Designed(SumsOf(SearchAnalysis(), sources), 3); });
  sources["signal"] = {{"x", "w"}, {0.5, 0, 0.7, 0}};
  ExpectRefusal(SQ_INVALID_DATA, "the signal 'signal' has zero yield",
                [&] { Designed(SumsOf(PlainAnalysis(), sources), 3); });
}

TEST(BadInput, AVariationOfAnotherTotalIsANormalization) {
  Sources sources = Simulation{1, 600}.Plain();
  sources["other"] = sources["top"];
  Analysis analysis = PlainAnalysis();
  analysis.Modifier("k", "histosys", "top")
      .Set("modifier.up.files", "other")
      .Set("modifier.up.scale", 3);
  const api::Report report = Designed(SumsOf(analysis, sources), 1);
  EXPECT_THAT(report.WarningCodes(), Contains("variation_changes_total"));
  const double background = report.Doubles("background")[0];
  EXPECT_NEAR(report.Doubles("sigma_in_sample")[0] *
                  std::sqrt(report.Matrix("systematic_shares")[0][1]),
              2 * background / report.Doubles("signal")[0], 1e-4);
}

TEST(BadInput, AVariationThatChangesNothingIsNamed) {
  const Sources sources = Simulation{1, 600}.Plain();
  const auto shifting = [&](const char* key) {
    return SumsOf(
        PlainAnalysis().Modifier("k", "histosys", "top").Set(key, "x_up"),
        sources);
  };
  EXPECT_THAT(
      Designed(shifting("modifier.up.columns.x_down"), 3).WarningCodes(),
      Contains("variation_without_effect"));
  ExpectRefusal(SQ_UNKNOWN_NAME, "named 'xx'; did you mean 'x'",
                [&] { shifting("modifier.up.columns.xx"); });
}

TEST(BadInput, AMisspeltColumnIsRefusedBesideOneThatIsVaried) {
  const Sources sources = Simulation{1, 600}.Plain();
  for (const auto& [key, value] : {std::pair("modifier.up.columns.x", "x_up"),
                                   std::pair("modifier.up.weight", "w_up")}) {
    Analysis analysis = PlainAnalysis();
    analysis.Modifier("k", "histosys", "top").Set(key, value);
    SumsOf(analysis, sources);
    analysis.Set("modifier.up.columns.ww", "w_up");
    ExpectRefusal(SQ_UNKNOWN_NAME, "named 'ww'",
                  [&] { SumsOf(analysis, sources); });
  }
}

TEST(BadInput, NoRowCountsTwice) {
  const auto with_top = [](const char* key, const Texts& values) {
    Analysis analysis;
    analysis.Sample("signal")
        .Set("sample.files", "mc")
        .Set("sample.where.class", "s");
    analysis.Sample("top").Set("sample.files", "mc").Set(key, values);
    analysis.Modifier("mu", "normfactor", "signal");
    return api::Make<api::Report>(sq_analysis_report, analysis);
  };
  const char* shared = "takes rows of 'mc' that are also in";
  ExpectRefusal(SQ_INVALID_ARGUMENT, shared, [&] {
    with_top("sample.files", {"more", "mc"});
  });
  ExpectRefusal(SQ_INVALID_ARGUMENT, shared, [&] {
    with_top("sample.where.class", {"t", "s"});
  });
  ExpectRefusal(SQ_INVALID_ARGUMENT, "name 'more' twice", [&] {
    with_top("sample.files", {"more", "more"});
  });
  EXPECT_NO_THROW(with_top("sample.where.class", {"t"}));
  EXPECT_NO_THROW(with_top("sample.where.origin", {"t"}));
  EXPECT_NO_THROW(with_top("sample.weight", {"w_interference"}));
}

TEST(BadInput, EveryTextOfAWhereMustSelectARowOfSomeBatch) {
  Analysis analysis = PlainAnalysis();
  analysis.Set("sample.where.class", Texts{"t", "tW"});
  const Rows signal{{"x", "w"}, {0.5, 1}};
  const Rows top{{"x", "w", "class"}, {0.5, 2, 0, 0.5, 3, -1, 0.5, 4, 1}};
  const Sums sums = SumsOf(analysis, {{"signal", signal}});
  AddRows(sums, "top", top, 0, 2);
  ExpectRefusal(SQ_INVALID_DATA, "names 'tW', which no row of 'top' has",
                [&] { WithEdges(sums, {}); });

  const Sums rest = SumsOf(analysis, {});
  AddRows(rest, "top", top, 2, 3);
  const std::vector<char> bytes = BytesOf(rest);
  api::Check(sq_sums_merge_bytes, sums, bytes.data(), std::ssize(bytes));
  EXPECT_EQ(ReportOf(WithEdges(sums, {})).Doubles("background"), Numbers{6});
}

TEST(BadInput, EveryNumberOfAWhereMustSelectARowInEitherPrecision) {
  Analysis analysis = PlainAnalysis();
  const Numbers masses = {125.1, 300};
  api::Check(sq_analysis_set_doubles, analysis, "sample.where.mass",
             masses.data(), 2);
  const Rows top{{"x", "w", "mass"},
                 {0, 1, 125.1F, 0, 2, 125.1, 0, 4, 7, 0, 8, 125.2, 0, 16, 300}};
  const Sums sums = SumsOf(analysis, {{"signal", {{"x", "w"}, {0.5, 1}}}});
  AddRows(sums, "top", top, 0, 4);
  ExpectRefusal(SQ_INVALID_DATA, "names 300, which no row of 'top' has",
                [&] { WithEdges(sums, {}); });
  AddRows(sums, "top", top, 4, 5);
  EXPECT_EQ(ReportOf(WithEdges(sums, {})).Doubles("background"), Numbers{19});
}

TEST(BadInput, ATextOfAWhereMustBeInItsOwnColumn) {
  Analysis analysis = PlainAnalysis();
  analysis.Set("sample.where.first", Texts{"e", "mu"});
  analysis.Set("sample.where.second", Texts{"e", "mu"});
  const Sums sums = SumsOf(
      analysis, {{"signal", {{"x", "w"}, {0.5, 1}}},
                 {"top", {{"x", "w", "first", "second"}, {0, 1, 0, 1}}}});
  ExpectRefusal(SQ_INVALID_DATA,
                "'mu', which no row of 'top' has in the column 'first'",
                [&] { WithEdges(sums, {}); });
}

TEST(BadInput, AMissingValueIsRefusedOnlyIfItsRowWouldBeLost) {
  Analysis analysis;
  analysis.Sample("signal")
      .Set("sample.files", "mc")
      .Set("sample.where.mass", 300);
  analysis.Sample("top")
      .Set("sample.files", "mc")
      .Set("sample.where.kind", "t");
  analysis.Modifier("mu", "normfactor", "signal");
  Rows rows{{"x", "w", "mass", "kind"},
            {0, 1, 300, -2, 0, 2, NAN, 0, 0, 4, 9, -1}};
  EXPECT_EQ(ReportOf(WithEdges(SumsOf(analysis, {{"mc", rows}}), {}))
                .Doubles("background"),
            Numbers{2});
  rows.at(2, 3) = -2;
  ExpectRefusal(SQ_INVALID_DATA,
                "row 2 of 'mc' has no value in the column 'kind'", [&] {
                  SumsOf(analysis, {{"mc", rows}});
                });
}

std::vector<int32_t> CodesOf(const Analysis& analysis, const char* source,
                             const Texts& cells) {
  std::vector<int32_t> codes(cells.size());
  api::Check(sq_sums_text_codes, SumsOf(analysis, {}), source, "kind",
             PointersTo(cells).data(), std::ssize(cells), codes.data());
  return codes;
}

TEST(BadInput, ACellIsAListedTextOrClearlyAnother) {
  Analysis analysis = PlainAnalysis();
  analysis.Set("sample.where.kind",
               Texts{"W jets", "1", "b", "B", "9007199254740993"});
  EXPECT_EQ(CodesOf(analysis, "top",
                    {" W jets\t", "1.0", "+01", "True", "b", "B", "", "Z jets",
                     "9007199254740993", "9007199254740992"}),
            (std::vector{0, 1, 1, 1, 2, 3, -2, -1, 4, -1}));
  for (const char* cell : {"w jets", "Wjets", "W\u00a0jets"}) {
    ExpectRefusal(SQ_INVALID_DATA, "differs from 'W jets' only in",
                  [&] { CodesOf(analysis, "top", {cell}); });
  }
}

TEST(BadInput, ClassesKeepTheirCodesAmongTheTextsOfChannels) {
  Analysis analysis;
  analysis.Set("class", "kind").Set("class_names", Texts{"signal", "top"});
  analysis.Channel("SR", 0).Set("channel.where.lepton", "e");
  EXPECT_EQ(CodesOf(analysis, "rows", {"1.0", "0", ""}),
            (std::vector{2, 0, -1}));
  EXPECT_EQ(CodesOf(analysis, "rows", {"top ", "signal"}), (std::vector{2, 0}));
  ExpectRefusal(SQ_INVALID_DATA, "not one of class_names", [&] {
    CodesOf(analysis, "rows", {"top", "e"});
  });
  analysis.Set("class_names", Texts{"signal", "Signal"})
      .Set("signal_class", "signal");
  ExpectRefusal(SQ_INVALID_DATA, "'Signal' differs from the signal",
                [&] { CodesOf(analysis, "rows", {"signal"}); });
}

TEST(BadInput, ForgottenWeightsAreRefused) {
  Analysis analysis = PlainAnalysis();
  api::Check(sq_analysis_add, analysis, "sample");
  analysis.Set("sample.name", "fakes");
  const api::Options counted = api::Options().Set("unweighted", 1);
  for (const char* name : {"Weight", "w"}) {
    const Sources sources = {{"fakes", {{"x", name}, {0, 5}}}};
    ExpectRefusal(SQ_INVALID_ARGUMENT, "'fakes' has no 'weight'",
                  [&] { SumsOf(analysis, sources); });
    EXPECT_NO_THROW(SumsOf(analysis, sources, counted));
  }
  EXPECT_NO_THROW(SumsOf(analysis, {{"fakes", {{"x", "W"}, {0, 5}}}}));
  EXPECT_NO_THROW(
      SumsOf(analysis.Set("on", "weight"), {{"fakes", {{"weight"}, {5}}}}));
}

TEST(BadInput, FloorsThatCannotBeMetAreRefused) {
  Sources sources = Simulation{1, 8}.Plain();
  ExpectRefusal(SQ_INFEASIBLE, "lower the floor",
                [&] { Designed(SumsOf(PlainAnalysis(), sources), 3); });
  sources["top"] = {{"x", "w"}, {0.5, 1, 0.7, -2}};
  ExpectRefusal(SQ_INFEASIBLE, "no bin can have a positive yield",
                [&] { Designed(SumsOf(PlainAnalysis(), sources), 3); });
}

TEST(BadInput, AParameterThatCannotBeMeasuredIsRefused) {
  Analysis analysis = PlainAnalysis();
  analysis.Set("interest", "mu").Modifier("k", "normfactor", "top");
  const Sums sums = SumsOf(analysis, Simulation{1, 600}.Plain());
  ExpectRefusal(SQ_REFUSED, "'mu' cannot be measured in 1 bin",
                [&] { Designed(sums, 1); });
  EXPECT_EQ(Designed(sums, 2).Int("n_bins"), 2);
}

// Two bins cannot measure three free parameters, however alike two of them are.
TEST(BadInput, ASmallPartInAnUndeterminedDirectionIsNoMeasurement) {
  Analysis analysis = PlainAnalysis();
  analysis.Sample("other").Set("interest", "mu");
  analysis.Modifier("k", "normfactor", "top");
  analysis.Modifier("l", "normfactor", "other");
  const auto sigma_with = [&](double upper) {
    const Sums sums =
        SumsOf(analysis, {{"signal", {{"x", "w"}, {0, 1, 1, 9}}},
                          {"top", {{"x", "w"}, {0, 100, 1, 50}}},
                          {"other", {{"x", "w"}, {0, 200, 1, upper}}}});
    return ReportOf(WithEdges(sums, {0.5})).Doubles("sigma_in_sample")[0];
  };
  EXPECT_FALSE(std::isfinite(sigma_with(100.01)));
  EXPECT_TRUE(std::isfinite(sigma_with(100)));
}

TEST(BadInput, BadHistogramsAreRefused) {
  const auto add = [](const Analysis& analysis, const Numbers& edges,
                      double variance) {
    const double yield = 1;
    api::Check(sq_sums_add_histogram, SumsOf(analysis, {}), "top", edges.data(),
               &yield, &variance, 1);
  };
  ExpectRefusal(SQ_INVALID_DATA, "edges must ascend", [&] {
    add(PlainAnalysis(), {1, 0}, 1);
  });
  ExpectRefusal(SQ_INVALID_DATA, "variance -1", [&] {
    add(PlainAnalysis(), {0, 1}, -1);
  });
  ExpectRefusal(SQ_INVALID_ARGUMENT, "several templates", [&] {
    add(SearchAnalysis(), {0, 1}, 1);
  });
}

}  // namespace
}  // namespace scorequant::test
