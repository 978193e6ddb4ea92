#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <clocale>
#include <nlohmann/json.hpp>
#include <random>

#include "rule/export_c.h"
#include "rule/rules.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Edited(const std::string& from, const std::string& to) {
  std::string text = FixtureText();
  return text.replace(text.find(from), from.size(), to);
}

std::string Repeated(const std::string& part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

void ExpectRefused(const std::string& text, const std::string& cause,
                   int32_t status = SQ_BAD_FORMAT) {
  const Refusal refusal = RefusalOf([&] { FromText(text); });
  EXPECT_EQ(refusal.status, status) << cause;
  EXPECT_THAT(refusal.message, HasSubstr(cause));
}

TEST(RuleFile, FormatOneAlwaysLoads) {
  const auto rule = api::Make<api::Rule>(
      sq_rule_load, SCOREQUANT_TEST_DATA "/rule_format_1.json");
  EXPECT_THAT(Predicted(rule, SixRows()), ElementsAre(2, 2, 0, 0, 1, 1));
  EXPECT_EQ(TextOf(rule), FixtureText());

  const auto report = api::Make<api::Report>(sq_rule_report, rule);
  EXPECT_EQ(report.Int("n_bins"), 3);
  EXPECT_EQ(report.Int("n_columns"), 2);
  EXPECT_EQ(report.String("criterion"), "profiled");
  EXPECT_THAT(report.Ints("interest"), ElementsAre(1));
  EXPECT_EQ(report.String("information_kind"), "supplied_score_surrogate");
  EXPECT_THAT(report.Strings("class_names"),
              ElementsAre("signal", "Z→ττ", "other"));
  EXPECT_EQ(report.Int("training_rows"), 6);
  EXPECT_EQ(report.String("training_fingerprint"), "f123456789abcdef");
  EXPECT_THAT(report.Doubles("anchor"), ElementsAre(0, 1e-300));
  EXPECT_EQ(report.Doubles("offsets")[0], 2.02);
  EXPECT_THAT(report.Matrix("slopes")[0], ElementsAre(2.2, -1.8));
}

TEST(RuleFile, KeepsEveryBitOfAnyDouble) {
  Rule rule = RandomRule(200, 50, 1);
  std::mt19937_64 engine(2);
  for (double& slope : AffineOf(rule).slopes.values()) {
    const auto any = std::bit_cast<double>(engine());
    if (std::isfinite(any)) slope = any;
  }
  std::ranges::copy(std::array{0x1p-1074, 0x1.fffffffffffffp1023, 0x1p64, 1e22},
                    AffineOf(rule).anchor.begin());
  rule.training_fingerprint = 10;
  rule.description.transform = {.input = TransformInput::kCentral,
                                .n_inputs = 100,
                                .input_names = {},
                                .priors = std::vector(100, 0.5),
                                .fractions = {},
                                .yields = {},
                                .deltas = std::vector(50, 0.1)};
  const std::string text = RuleToJson(rule);
  EXPECT_TRUE(RuleFromJson(text) == rule);
  EXPECT_EQ(nlohmann::json::parse(text)["anchor"], AffineOf(rule).anchor);
}

TEST(RuleFile, SurvivesEditorsAndOtherJsonTools) {
  const std::string original = FixtureText();
  std::string windows = "\xef\xbb\xbf";
  for (const char c : original) {
    windows += c == '\n' ? "\r\n" : std::string(1, c);
  }
  const auto sorted = nlohmann::json::parse(original);
  for (const std::string& text :
       {windows, sorted.dump(), sorted.dump(1, '\t', true),
        Edited("[2.02, 1.0,", "[202E-2, 1,"),
        Edited("\"n_bins\": 3", "\"n_bins\": 3.0"),
        Edited("{", R"({"note": {"n_bins": [1, {"anchor": true}]},)"),
        Edited("{", R"({"transform.n_inputs": 9,)"),
        Edited("\"deltas\"", R"("anchor": {"priors": 1}, "deltas")")}) {
    EXPECT_EQ(TextOf(FromText(text)), original);
  }
}

TEST(RuleFile, IsTheSameUnderADecimalComma) {
  if (!std::filesystem::exists("/usr/share/i18n/locales/de_DE"))
    GTEST_SKIP() << "no sources of locales";
  const TemporaryFolder folder;
  const Rule rule = NeighbourRule();
  const std::string text = RuleToJson(rule);
  const std::string source = ExportC(rule, "cut");
  const std::string command =
      "localedef -i de_DE -f ISO-8859-1 '" + folder / "comma" + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);
  setenv("LOCPATH", folder.path().c_str(), 1);
  const bool installed = std::setlocale(LC_NUMERIC, "comma") != nullptr;
  unsetenv("LOCPATH");
  ASSERT_TRUE(installed);

  EXPECT_EQ(std::to_string(0.5), "0,500000");
  const std::string path = folder / "rule.json";
  api::Check(sq_rule_save, FromText(text), path.c_str());
  EXPECT_EQ(FileText(path), text);
  EXPECT_THAT(Predicted(api::Make<api::Rule>(sq_rule_load, path.c_str()),
                        NeighbouringFloats()),
              ElementsAre(0, 1));
  EXPECT_EQ(ExportC(rule, "cut"), source);
  std::setlocale(LC_NUMERIC, "C");
}

TEST(RuleFile, NamesTheDamage) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"scorequant-rule", "other", "it is not a rule"},
      {"\"format_version\": 1", "\"format_version\": 0", "'format_version'"},
      {"\"n_bins\": 3", "\"n_bins\": 4", "'slopes' has length 3 but needs 4"},
      {"\"n_bins\": 3", "\"n_bins\": 2.5", "not a whole number"},
      {"\"n_bins\": 3", "\"n_bins\": 0", "at least 1"},
      {"\"n_bins\": 3", R"("n_bins": "3")", "'n_bins' must be a number"},
      {"\"n_bins\": 3", R"("n_bins": 3, "n_bins": 3)", "appears twice"},
      {"\"n_columns\": 2", "\"n_columns\": 3", "length 2 but need 3"},
      {"\"anchor\"", "\"anker\"", "'anchor' is missing"},
      {"[2.02, ", "[", "'offsets' has length 2 but needs 3"},
      {"2.02", "null", "'offsets' must be a list of numbers"},
      {"2.02", "[2.02]", "'offsets' must be a list of numbers"},
      {"2.02", "NaN", "not valid JSON near 'offsets'"},
      {"2.02", "1e999", "near 'offsets' is outside the range"},
      {"2.02", "1e-999", "near 'offsets' is outside the range"},
      {"-1.8],\n    [-0.0,", "-1.8, 0], [", "equally long"},
      {"score_signal", "score_Z→ττ", "appears twice"},
      {"\"score_signal\", ", "", "column_names has 1 name but needs 2"},
      {"score_signal", "a\\u0000b", "NUL character"},
      {"score_signal", "\xff", "UTF-8"},
      {"estimated_ratio", "guessed", "unknown value 'guessed'"},
      {"estimated_ratio", "exact", "cannot have provenance 'exact'"},
      {"[1]", "[2]", "from 0 to 1"},
      {"[1]", "[1, 1]", "twice"},
      {"[1]", "[]", "needs 'interest'"},
      {"f123456789abcdef", "f12", "16 lower-case hexadecimal digits"},
      {"\"training_rows\": 6", "\"training_rows\": -6", "'training_rows'"},
      {"0.25, 0.25, 0.5", "0.25, 0.25, 0.9", "priors must sum to 1"},
      {"\"deltas\"", "\"steps\"", "'transform.deltas' is missing"},
      {"\"fractions\": [0.2, 0.3, 0.5],\n    \"yields\": []",
       R"("fractions": [], "yields": [1, 2, 3])", "3 scores for 2 columns"},
      {"{", "{\"x\": " + Repeated("[", 100000), "nested more than 16 deep"},
      {"{", "{" + Repeated("\n", 100000), "blank lines"},
  };
  for (const auto& [from, to, cause] : cases) {
    ExpectRefused(Edited(from, to), cause);
  }
  ExpectRefused("", "empty");
  ExpectRefused("[1, 2]", "not a JSON object");
  ExpectRefused("{}", "not a rule");
  ExpectRefused("score,weight\n1,2\n", "line 1, column 1");
  ExpectRefused(FixtureText() + FixtureText(), "not valid JSON");
  ExpectRefused(FixtureText() + '\0' + "more", "a NUL");
}

TEST(RuleFile, IsRefusedWhereverItIsCut) {
  const std::string text = FixtureText();
  for (size_t length = 1; length <= text.rfind('}'); ++length) {
    ExpectRefused(text.substr(0, length), "cut short");
  }
}

TEST(RuleFile, AnyChangedByteGivesARefusalOrARuleThatSaves) {
  const std::string original = FixtureText();
  int loaded = 0;
  for (size_t at = 0; at < original.size(); ++at) {
    for (const char byte : std::string("{}[],:\"\\-9e \x80")) {
      std::string text = original;
      text[at] = byte;
      api::Rule rule;
      const Refusal refusal = RefusalOf([&] { rule = FromText(text); });
      if (refusal.status == SQ_OK) {
        ++loaded;
        EXPECT_TRUE(RuleFromJson(TextOf(rule)) == RuleFromJson(text)) << text;
      } else {
        EXPECT_EQ(refusal.status, SQ_BAD_FORMAT) << text;
      }
    }
  }
  EXPECT_GT(loaded, 0);
}

TEST(RuleFile, ANewerFormatIsRefusedWithItsVersion) {
  for (const std::string& text :
       {Edited("\"format_version\": 1", "\"format_version\": 7"),
        std::string(R"({"anchor": {"a": 1}, "format_version": 7})"),
        R"({"format_version": 7, "anchor": [)" + Repeated("0,", 300) + "0]}"}) {
    ExpectRefused(text, "format_version 7");
  }
}

TEST(RuleFile, HoldsUpToTheLimitsAndNoMore) {
  for (const Rule& rule :
       {RandomRule(kMaxBins, 1, 1), RandomRule(1, kMaxColumns, 1)}) {
    EXPECT_TRUE(RuleFromJson(RuleToJson(rule)) == rule);
  }
  const std::vector<std::array<std::string, 3>> cases = {
      {"\"n_bins\": 3", "\"n_bins\": 1e15", "65536"},
      {"\"n_columns\": 2", "\"n_columns\": 257", "256"},
      {"2.02", Repeated("1,", kMaxBins) + "1", "65536"},
      {"-1.8", Repeated("1,", kMaxColumns) + "1", "256"},
      {"[2.2, -1.8]", Repeated("[1,1],", kMaxBins) + "[1,1]", "65536"},
  };
  for (const auto& [from, to, limit] : cases) {
    ExpectRefused(Edited(from, to), "limit of " + limit, SQ_LIMIT_EXCEEDED);
  }
}

}  // namespace
}  // namespace scorequant::test
