#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "numerics/text.h"
#include "rule/rules.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kAsC = "'" SCOREQUANT_CC "' -x c -std=c99";
constexpr const char* kAsCxx =
    "'" SCOREQUANT_CXX "' -x c++ -std=c++11 -Wold-style-cast";

std::string SourceOf(const Rule& rule, const char* name) {
  return api::Make<api::Report>(sq_rule_export, HandleOf(rule), name)
      .String("source");
}

class ExportedRule : public testing::Test {
 protected:
  // Builds a caller that includes the header twice, beside another rule's.
  bool Compile(const Rule& rule, const std::string& compiler) {
    std::ofstream(folder_ / "cut.h") << SourceOf(rule, "cut");
    std::ofstream(folder_ / "other.h") << SourceOf(NeighbourRule(), "CUT");
    std::ofstream(folder_ / "caller") << R"(#include "cut.h"
#include "cut.h"
#include "other.h"
#ifdef __cplusplus
extern "C"
#endif
int bin_of(const double *s) { return s ? cut_predict(s) : CUT_n_bins; }
)";
    const std::string command =
        Text("cd '", folder_.path(), "' && ", compiler,
             " -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror -fPIC -c "
             "caller -o caller.o 2> log && '" SCOREQUANT_CC
             "' -shared caller.o -lm -o caller.so");
    return std::system(command.c_str()) == 0;
  }

  std::string Log() const { return FileText(folder_ / "log"); }

  Bins BinsOf(const Rule& rule, const std::string& compiler,
              const Sample& sample) {
    if (!Compile(rule, compiler)) throw std::runtime_error(Log());
    void* library = dlopen((folder_ / "caller.so").c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    const auto bin_of =
        reinterpret_cast<int (*)(const double*)>(dlsym(library, "bin_of"));
    Bins labels(sample.rows());
    for (int64_t i = 0; i < sample.rows(); ++i) {
      labels[i] = bin_of(&sample.scores[i * sample.columns]);
    }
    dlclose(library);
    return labels;
  }

  const TemporaryFolder folder_;
};

TEST_F(ExportedRule, GivesTheLibrarysBinsOnAMillionRows) {
  const Rule rule = RandomRule(8, 3, 5);
  const Sample boundary = BoundaryRows(rule, 10000);
  ASSERT_NE(DefinedBins(rule.affine, boundary),
            DefinedBins(rule.affine, boundary, false));
  Sample sample = GaussianSample(1000000, 3, 6);
  std::ranges::copy(boundary.scores, sample.scores.begin());
  const Bins expected = Predicted(HandleOf(rule), sample);
  for (const std::string& compiler :
       {Text(kAsC, " -O0"), Text(kAsCxx, " -O2"),
        Text(kAsC, " -O3 -march=native -ffp-contract=fast")}) {
    EXPECT_TRUE(BinsOf(rule, compiler, sample) == expected) << compiler;
  }
}

TEST_F(ExportedRule, IsExactUnderClangsSilentlyUnsafeFlags) {
  if (!std::filesystem::exists(SCOREQUANT_CLANG)) GTEST_SKIP() << "no Clang";
  const Rule rule = RandomRule(8, 3, 5);
  const Sample boundary = BoundaryRows(rule, 2000);
  for (const char* language : {"c -std=c99", "c++ -std=c++17"}) {
    const std::string compiler = Text("'" SCOREQUANT_CLANG "' -x ", language,
                                      " -O3 -funsafe-math-optimizations");
    EXPECT_TRUE(BinsOf(rule, compiler, boundary) ==
                Predicted(HandleOf(rule), boundary));
  }
}

TEST_F(ExportedRule, DoesNotCompileWithFastMath) {
  for (const char* flag : {" -ffast-math", " -ffinite-math-only"}) {
    EXPECT_FALSE(Compile(NeighbourRule(), Text(kAsC, flag)));
    EXPECT_THAT(Log(), HasSubstr("needs exact arithmetic"));
  }
}

TEST_F(ExportedRule, PartsNeighbouringFloatsAndFlagsMissingValues) {
  Sample sample = NeighbouringFloats();
  sample.scores.insert(sample.scores.end(),
                       {1 + 0x1p-24, kNoValue, kInfinity, -kInfinity});
  EXPECT_THAT(BinsOf(NeighbourRule(), kAsC, sample),
              ElementsAre(0, 1, 0, -1, -1, -1));
}

TEST_F(ExportedRule, FlagsARowWhoseSumsOverflow) {
  Rule rule;
  rule.affine = {{0, 0}, Matrix(2, 2, std::vector{0.0, 0.0, 4.0, 0.0}), {0, 0}};
  EXPECT_THAT(BinsOf(rule, kAsC, {2, {-4e307, 0, -1e308, 0, 1, kInfinity}}),
              ElementsAre(1, -1, -1));
}

TEST_F(ExportedRule, KeepsNamesAsData) {
  const std::string awkward =
      "*/ x /* ?\?/\n#error\r\n*\\\n/ \"quoted\" @ %s \u202e \\";
  Rule rule = RuleFromJson(FixtureText());
  rule.description.column_names[0] = awkward;
  rule.description.text = awkward;
  rule.description.parameterization = awkward;
  rule.description.transform.value().input_names[1] = awkward;
  for (const char* compiler : {kAsC, kAsCxx}) {
    EXPECT_THAT(BinsOf(rule, compiler, SixRows()),
                ElementsAre(2, 2, 0, 0, 1, 1));
  }
  const std::string source = SourceOf(rule, "cut");
  EXPECT_THAT(source, HasSubstr(R"(\"quoted\" @ %s)"));
  EXPECT_TRUE(std::ranges::all_of(
      source, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
}

TEST_F(ExportedRule, GivesTheRecipeOfItsScores) {
  const std::string source = SourceOf(RuleFromJson(FixtureText()), "cut");
  EXPECT_THAT(source, HasSubstr("takes SCORES"));
  EXPECT_THAT(source, HasSubstr("r[k] = input[k] / priors[k]"));
  EXPECT_THAT(source, HasSubstr("\"priors\": [0.25, 0.25, 0.5]"));
}

TEST_F(ExportedRule, NeedsAnIdentifierForAName) {
  for (const char* name : {"", "2bins", "my rule", "a;b", "é"}) {
    EXPECT_THAT(RefusalOf([&] { SourceOf(NeighbourRule(), name); }).message,
                HasSubstr("C identifier"));
  }
}

}  // namespace
}  // namespace scorequant::test
