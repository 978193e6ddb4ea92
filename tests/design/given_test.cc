// What a user writes down: edges, grids, cuts and modifiers.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "design/analyses.h"
#include "support/sample.h"

namespace scorequant::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::string WhyNot(const std::function<void()>& action) {
  return RefusalOf(action).message;
}

api::Report Judged(const Analysis& analysis, const Sources& sources,
                   const Numbers& edges) {
  return ReportOf(
      Finished(WithEdges(SumsOf(analysis, sources), edges), sources));
}

Analysis WithShift() {
  Analysis analysis = PlainAnalysis();
  analysis.Modifier("shift", "histosys", "top")
      .Set("modifier.up.columns.x", "x_up");
  return analysis;
}

// One shifted row leaves the range, and one falls into the gap from 2 to 3.
const Sources kStrays = {
    {"signal", {{"x", "w"}, {1.5, 1, 3.5, 20}}},
    {"top", {{"x", "w", "x_up"}, {1.5, 9,   1.5, 1.5, 9,   1.5,   1.5,
                                  9,   3.5, 3.5, 9,   3.5, 3.5,   9,
                                  3.5, 1.1, 0,   0.9, 1.9, 0.001, 2.1}}}};

TEST(EmptyBins, TheEndsOfARangeAreRefusedAsEdges) {
  EXPECT_THAT(WhyNot([] {
                Judged(WithShift(), kStrays, {1, 3});
              }),
              HasSubstr("no background with x < 1; the outer bins are open, so "
                        "give the inner edges only"));
  EXPECT_THAT(WhyNot([] {
                Judged(WithShift(), kStrays, {3, 4});
              }),
              HasSubstr("x >= 4"));
  EXPECT_THAT(
      WhyNot([] {
        Judged(PlaneAnalysis(), Simulation{1, 600}.Plane(), {0.5, NAN, 0.5, 1});
      }),
      HasSubstr("y >= 1"));
}

TEST(EmptyBins, AnInnerOneImprovesNothing) {
  const api::Report gap = Judged(WithShift(), kStrays, {2, 3});
  const api::Report plain = Judged(WithShift(), kStrays, {3});
  for (const char* field :
       {"sigma_in_sample", "significance_in_sample", "limit_in_sample"}) {
    // The stray row has a ten-thousandth of the shift's effect.
    EXPECT_NEAR(gap.Doubles(field)[0] / plain.Doubles(field)[0], 1, 1e-3)
        << field;
  }
  const char* text = nullptr;
  EXPECT_THAT(WhyNot([&] {
                api::Check(sq_design_workspace,
                           WithEdges(SumsOf(WithShift(), kStrays), {2, 3}),
                           &text);
              }),
              HasSubstr("bin 1 has no positive yield"));
}

TEST(GivenGrids, HoldTheRowsOfTheirBoxes) {
  const Sources sources = Simulation{1, 2000}.Plane();
  const Rows& top = sources.at("top");
  Numbers expected(6);
  for (int64_t i = 0; i < top.size(); ++i) {
    const int x = (top.at(i, 0) >= 0.2 ? 1 : 0) + (top.at(i, 0) >= 0.5 ? 1 : 0);
    expected[2 * x + (top.at(i, 5) >= 0.7 ? 1 : 0)] += top.at(i, 1);
  }
  const auto near = testing::Pointwise(testing::DoubleNear(1e-9), expected);
  EXPECT_THAT(Judged(PlaneAnalysis(), sources, {0.2, 0.5, NAN, 0.7})
                  .Doubles("background"),
              near);

  Analysis fixed = PlaneAnalysis();
  api::Check(sq_analysis_add, fixed, "channel");
  fixed.Set("channel.name", "all").Set("channel.edges.y", 0.7);
  api::Check(sq_analysis_set_doubles, fixed, "channel.edges.x",
             Numbers{0.2, 0.5}.data(), 2);
  EXPECT_THAT(Designed(SumsOf(fixed, sources), 0).Doubles("background"), near);
  EXPECT_THAT(WhyNot([&] {
                Judged(PlaneAnalysis(), sources, {0.2, 0.5});
              }),
              HasSubstr("for each feature"));
  EXPECT_THAT(WhyNot([&] { SumsOf(fixed.Set("channel.edges.z", 1), {}); }),
              HasSubstr("'z'"));
}

// The background of rows whose weights are 1, 2, 4 and 8.
double Kept(const std::map<std::string, double>& cut, const Numbers& m) {
  Analysis analysis = PlainAnalysis();
  for (const auto& [side, limit] : cut)
    analysis.Set(("sample.where.m." + side).c_str(), limit);
  const Rows top{{"x", "w", "m"},
                 {0, 1, m[0], 0, 2, m[1], 0, 4, m[2], 0, 8, m[3]}};
  return Judged(analysis, {{"signal", {{"x", "w"}, {0, 1}}}, {"top", top}}, {})
      .Doubles("background")[0];
}

TEST(CutsInWhere, KeepWhatTheirWordsSay) {
  const Numbers m = {0, 1, 2, 3};
  EXPECT_EQ(Kept({{"min", 1}, {"max", 2}}, m), 6);
  EXPECT_EQ(Kept({{"above", 1}}, m), 12);
  EXPECT_EQ(Kept({{"below", 2}}, m), 3);
  const Numbers single = {0.1F, 0.1, 0.7F, 0.7};
  EXPECT_EQ(Kept({{"max", 0.1}}, single), 3);
  EXPECT_EQ(Kept({{"above", 0.1}}, single), 12);
  EXPECT_EQ(Kept({{"min", 0.7}}, single), 12);
  EXPECT_EQ(Kept({{"below", 0.7}}, single), 3);
  EXPECT_THAT(WhyNot([] {
                Kept({{"min", 1}}, {0, NAN, 2, 3});
              }),
              HasSubstr("row 1 of 'top' has no value"));
  EXPECT_THAT(WhyNot([&] {
                Kept({{"min", 2}, {"below", 2}}, m);
              }),
              HasSubstr("keeps no value"));
}

TEST(CutsInWhere, AVariationMovesRowsAcrossThem) {
  Analysis analysis = WithShift();
  analysis.Set("sample.where.x.below", 3);
  const auto design = WithEdges(SumsOf(analysis, kStrays), {});
  const char* text = nullptr;
  api::Check(sq_design_workspace, design, &text);
  EXPECT_THAT(text, testing::ContainsRegex(R"("hi_data": *\[18\.00(1|09))"));
}

TEST(CutsInWhere, SamplesThatShareRowsAreRefused) {
  const auto split = [](const char* first, double limit) {
    Analysis analysis;
    analysis.Sample("a").Set("sample.files", "f").Set(first, limit);
    analysis.Sample("b").Set("sample.files", "f").Set("sample.where.n.min", 2);
    return SumsOf(analysis.Modifier("mu", "normfactor", "a"), {});
  };
  EXPECT_NO_THROW(split("sample.where.n.below", 2));
  EXPECT_NO_THROW(split("sample.where.n", 1));
  for (const char* key : {"sample.where.n.max", "sample.where.n"})
    EXPECT_THAT(WhyNot([&] { split(key, 2); }), HasSubstr("twice"));
}

TEST(Keys, AValueOfTheWrongFormGetsTheRightOne) {
  for (const auto& [key, form] :
       {std::pair("sample.where", "{ min = 120"),
        std::pair("modifier.up", R"({ weight = "w_up" })"),
        std::pair("modifier.down.columns", R"({ bdt = "bdt_up" })"),
        std::pair("sample", "takes a table"),
        std::pair("sample.weight.column", "takes no table"),
        std::pair("bins", "belongs in a 'channel'")}) {
    const std::string name = key;
    EXPECT_THAT(WhyNot([&] { PlainAnalysis().Set(name.c_str(), "text"); }),
                HasSubstr(form));
  }
}

TEST(Modifiers, ASizeIsNotTakenForAFactor) {
  const auto with = [](double up) {
    return PlainAnalysis()
        .Modifier("n", "normsys", "top")
        .Set("modifier.up", up);
  };
  for (const double size : {0.1, 0.5, 10.0}) {
    EXPECT_THAT(WhyNot([&] { SumsOf(with(size), {}); }), HasSubstr("up = 1.1"));
    EXPECT_THAT(
        WhyNot([&] { SumsOf(with(size).Set("modifier.down", size), {}); }),
        HasSubstr("up = 1.1"));
    EXPECT_NO_THROW(SumsOf(with(size).Set("modifier.down", 1 / size), {}));
  }
  for (const double factor : {0.9, 2.0})
    EXPECT_NO_THROW(SumsOf(with(factor), {}));
}

TEST(Modifiers, ASignalStrengthOnEverySampleIsNamed) {
  const Sources sources = {{"signal", {{"x", "w"}, {0, 1, 1, 5}}},
                           {"top", {{"x", "w"}, {0, 50, 1, 1}}}};
  Analysis analysis;
  api::Check(sq_analysis_add, analysis, "modifier");
  analysis.Set("modifier.name", "mu").Set("modifier.type", "normfactor");
  analysis.Sample("signal").Sample("top");
  EXPECT_THAT(Judged(analysis, sources, {0.5}).WarningCodes(),
              Contains("all_signal"));
  EXPECT_THAT(Judged(PlainAnalysis(), sources, {0.5}).WarningCodes(),
              Not(Contains("all_signal")));
}

TEST(Modifiers, ANegativeMirrorImageIsNamed) {
  const auto codes = [](double up) {
    Analysis analysis = PlainAnalysis();
    analysis.Modifier("k", "histosys", "top").Set("modifier.up.weight", "up");
    return Judged(analysis,
                  {{"signal", {{"x", "w"}, {1, 1}}},
                   {"top", {{"x", "w", "up"}, {0, 50, 50, 1, 1, up}}}},
                  {0.5})
        .WarningCodes();
  };
  EXPECT_THAT(codes(3), Contains("negative_sample_yields"));
  EXPECT_THAT(codes(2), Not(Contains("negative_sample_yields")));
}

}  // namespace
}  // namespace scorequant::test
