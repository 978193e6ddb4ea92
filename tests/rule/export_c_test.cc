#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "base/text.h"
#include "rule/feature_rules.h"
#include "rule/rules.h"
#include "scores/transform.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kAsC = "'" SCOREQUANT_CC "' -x c -std=c99";
constexpr const char* kAsCxx =
    "'" SCOREQUANT_CXX "' -x c++ -std=c++11 -Wold-style-cast";
#ifdef __aarch64__  // It always has FMA, and may be built for from elsewhere.
constexpr const char* kFusing = " -O3 -ffp-contract=fast";
#else
constexpr const char* kFusing = " -O3 -march=native -ffp-contract=fast";
#endif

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
)" << (rule.on_features() ? "" : R"(#ifdef __cplusplus
extern "C"
#endif
int bin_of_scores(const double *s) { return cut_predict_scores(s); }
)");
    const std::string command =
        Text("cd '", folder_.path(), "' && ", compiler,
             " -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror -fPIC -c "
             "caller -o caller.o 2> log && '" SCOREQUANT_CC
             "' -shared caller.o -lm -o caller.so");
    return std::system(command.c_str()) == 0;
  }

  std::string Log() const { return FileText(folder_ / "log"); }

  Bins BinsOf(const Rule& rule, const std::string& compiler,
              const Sample& sample, const char* function = "bin_of") {
    if (!Compile(rule, compiler)) throw std::runtime_error(Log());
    void* library = dlopen((folder_ / "caller.so").c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    const auto bin_of =
        reinterpret_cast<int (*)(const double*)>(dlsym(library, function));
    Bins labels(sample.rows());
    for (int64_t i = 0; i < sample.rows(); ++i) {
      labels[i] = bin_of(&sample.scores[i * sample.columns]);
    }
    dlclose(library);
    return labels;
  }

  const TemporaryFolder folder_;
};

TEST_F(ExportedRule, AGridGivesItsBinsOnAndBesideItsEdges) {
  Rule rule{GridRule::Of({{-1, 0.1}, {}, {5}})};
  Sample rows{3, {}};
  Bins expected;
  const double below = std::nextafter(0.1, 0);
  for (const auto& [x, bin] : {std::pair(-kInfinity, 0),
                               {-1.0, 1},
                               {below, 1},
                               {0.1, 2},
                               {kInfinity, 2}}) {
    for (const int z : {4, 5}) {
      rows.scores.insert(rows.scores.end(), {x, 7, 1.0 * z});
      expected.push_back(2 * bin + z - 4);
    }
  }
  EXPECT_EQ(Predicted(HandleOf(rule), rows), expected);
  rows.scores.insert(rows.scores.end(), {0, kNoValue, 0});
  expected.push_back(-1);
  EXPECT_THAT(RefusalOf([&] { Predicted(HandleOf(rule), rows); }).message,
              HasSubstr("row 10, column 1"));
  for (const char* compiler : {kAsC, kAsCxx})
    EXPECT_EQ(BinsOf(rule, compiler, rows), expected);
  rule.kind = GridRule::Of({{}});
  EXPECT_THAT(BinsOf(rule, kAsC, {1, {3}}), ElementsAre(0));
}

TEST_F(ExportedRule, TheLargestOutputChoosesTheEdges) {
  const Rule rule{LargestOutputRule{EdgeLists::Of({{0.5, 0.8}, {}, {0.6}})}};
  const Sample rows{3,
                    {0.4, 0.4, 0.2, 0.5, 0.2, 0.3, 1, 0, 0, 0.1, 0.9, 0, 0.2,
                     0.3, 0.5, 0.2, 0.2, 0.6}};
  const Bins expected = {0, 1, 2, 3, 4, 5};
  EXPECT_EQ(Predicted(HandleOf(rule), rows), expected);
  for (const char* compiler : {kAsC, kAsCxx})
    EXPECT_EQ(BinsOf(rule, compiler, rows), expected);
}

TEST_F(ExportedRule, ATreeGivesItsBinsOnAndBesideItsThresholds) {
  Rule rule = SmallTree();
  const Sample rows{3,
                    {0.5, 0, 2, std::nextafter(0.5, 0), 0, 2, 0, 0, -kInfinity,
                     1.25, 0, 0, kInfinity, 0, 0, 0, kNoValue, 0}};
  for (const char* compiler : {kAsC, kAsCxx})
    EXPECT_THAT(BinsOf(rule, compiler, rows), ElementsAre(2, 1, 0, 3, 3, -1));
  rule.kind = TreeRule{3};
  EXPECT_THAT(BinsOf(rule, kAsC, {3, {1, 2, 3}}), ElementsAre(0));
}

TEST_F(ExportedRule, CellsGiveTheLibrarysBinsAcrossTheirBoundaries) {
  for (const OutputKind kind :
       {OutputKind::kLogits, OutputKind::kShares, OutputKind::kPartial}) {
    const Rule rule = RandomCells(kind);
    Sample rows = Bisected(rule, PositiveOutputs(2000));
    const Bins bins = Predicted(HandleOf(rule), rows);
    ASSERT_NE(Bins(bins.begin(), bins.begin() + 1000),
              Bins(bins.begin() + 1000, bins.end()));
    rows.scores.insert(rows.scores.end(), {0, 0, 0, 1, 0, 0, 5e-324, -1e-9, 7});
    Bins expected = Predicted(HandleOf(rule), rows);
    rows.scores.insert(rows.scores.end(), {0.5, kNoValue, 0.5});
    expected.push_back(-1);
    if (kind != OutputKind::kLogits) {
      rows.scores.insert(rows.scores.end(), {1, -0.1, 0, kInfinity, 0, 0});
      expected.insert(expected.end(), {-1, -1});
    }
    std::vector<std::string> compilers = {Text(kAsCxx, kFusing)};
    if (kind == OutputKind::kShares) {
      compilers.emplace_back(kAsC);
      if (std::filesystem::exists(SCOREQUANT_CLANG)) {
        compilers.emplace_back("'" SCOREQUANT_CLANG
                               "' -x c -O3 -funsafe-math-optimizations");
      }
    }
    for (const std::string& compiler : compilers)
      EXPECT_TRUE(BinsOf(rule, compiler, rows) == expected) << compiler;
  }
}

TEST_F(ExportedRule, GivesTheLibrarysBinsOnAMillionRows) {
  const Rule rule = RandomRule(8, 3, 5);
  const Sample boundary = BoundaryRows(rule, 10000);
  ASSERT_NE(DefinedBins(AffineOf(rule), boundary),
            DefinedBins(AffineOf(rule), boundary, false));
  Sample sample = GaussianSample(1000000, 3, 6);
  std::ranges::copy(boundary.scores, sample.scores.begin());
  const Bins expected = Predicted(HandleOf(rule), sample);
  for (const std::string& compiler :
       {Text(kAsC, " -O0"), Text(kAsCxx, " -O2"), Text(kAsC, kFusing)}) {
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
  rule.kind =
      AffineRule{{0, 0}, Matrix(2, 2, std::vector{0.0, 0.0, 4.0, 0.0}), {0, 0}};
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
    EXPECT_THAT(BinsOf(rule, compiler, SixRows(), "bin_of_scores"),
                ElementsAre(2, 2, 0, 0, 1, 1));
  }
  const std::string source = SourceOf(rule, "cut");
  EXPECT_THAT(source, HasSubstr(R"(\"quoted\" @ %s)"));
  EXPECT_TRUE(std::ranges::all_of(
      source, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
}

// The library's bin for one row of a transform's inputs, or -1 if it refuses.
int AppliedBin(const api::Rule& rule, const api::Transform& transform,
               int n_scores, std::span<const double> row) {
  Sample scores{n_scores, std::vector<double>(n_scores)};
  if (sq_transform_apply(transform, row.data(), 1, std::ssize(row),
                         std::ssize(row), 1, nullptr, scores.scores.data(),
                         n_scores, 1, nullptr) != SQ_OK) {
    return -1;
  }
  return Predicted(rule, scores)[0];
}

// Good rows, rows with one spoiled value, and pairs of rows that only rounding
// parts, on either side of a boundary or of what is accepted.
Sample TryingInputs(const Transform& transform, const auto& bin_of) {
  const int n = transform.n_inputs;
  const int group = transform.input == TransformInput::kCentral ? 2 : n;
  Sample rows = GaussianSample(400, n, 3);
  for (double& value : rows.scores) value = 1 / (1 + std::exp(2 * value));
  for (size_t at = 0; n > 1 && at < rows.scores.size(); at += group) {
    const auto part = std::span(rows.scores).subspan(at, group);
    const double sum = std::accumulate(part.begin(), part.end(), 0.0);
    for (double& value : part) value /= sum;
  }
  const std::vector spoilers = {kNoValue, kInfinity, -kInfinity, -0.01, 0.0,
                                1.0,      1.5,       1e308,      1e-320};
  for (int i = 0; i < 90; ++i) rows.at(2 * i, i / 9 % n) = spoilers[i % 9];
  Sample all{n, rows.scores};
  for (int64_t i = 0; i < rows.rows(); i += 2) {
    std::vector<double> a(&rows.at(i, 0), &rows.at(i, 0) + n);
    std::vector<double> b(&rows.at(i + 1, 0), &rows.at(i + 1, 0) + n);
    const int first = bin_of(a);
    for (int step = 0; step < 60; ++step) {
      std::vector<double> middle(n);
      for (int k = 0; k < n; ++k) middle[k] = (a[k] + b[k]) / 2;
      (bin_of(middle) == first ? a : b) = middle;
    }
    all.scores.insert(all.scores.end(), a.begin(), a.end());
    all.scores.insert(all.scores.end(), b.begin(), b.end());
  }
  return all;
}

TEST_F(ExportedRule, TakesTheInputsOfItsTransform) {
  using enum TransformInput;
  const std::vector<double> thirds = {0.3, 0.1, 0.6};
  const std::vector<Transform> transforms = {
      {kPosteriors, 3, {}, thirds, {0.5, 0.3, 0.2}, {}, 1, {}},
      {kPosteriors, 3, {}, thirds, {}, {0.7, 0.3, 0.1}, 0, {}},
      {kPosteriors, 1, {}, {0.3, 0.7}, {0.6, 0.4}, {}, 0, {}},
      {kRatios, 3, {}, {}, thirds, {}, 2, {}},
      {kComponents, 2, {}, {}, {}, {0.9, -0.1}, 0, {}},
      {kCentral, 4, {}, {0.3, 0.7, 0.6, 0.4}, {}, {}, 0, {0.7, 1.3}}};
  std::vector compilers = {Text(kAsC, kFusing)};
  compilers.push_back(std::filesystem::exists(SCOREQUANT_CLANG)
                          ? "'" SCOREQUANT_CLANG
                            "' -x c++ -O3 -funsafe-math-optimizations"
                          : kAsCxx);
  for (const Transform& transform : transforms) {
    SCOPED_TRACE(Text(NameOf(transform.input), transform.n_inputs));
    const int d = ScoreCount(transform);
    Rule rule = RandomRule(12, d, 5);
    rule.description = DescribeScores(transform, {});
    const api::Rule handle = HandleOf(rule);
    const auto recorded = api::Make<api::Transform>(sq_rule_transform, handle);
    const auto bin_of = [&](std::span<const double> row) {
      try {
        return AppliedBin(handle, recorded, d, row);
      } catch (const std::exception&) {
        return -1;  // The rule's own arithmetic overflows.
      }
    };
    Sample inputs = TryingInputs(transform, bin_of);
    Bins expected;
    for (int64_t i = 0; i < inputs.rows(); ++i) {
      expected.push_back(
          bin_of({&inputs.at(i, 0), static_cast<size_t>(inputs.columns)}));
    }
    EXPECT_THAT(expected, testing::Contains(-1));
    EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 3);
    for (const std::string& compiler : compilers) {
      EXPECT_TRUE(BinsOf(rule, compiler, inputs) == expected) << compiler;
    }
  }
}

TEST_F(ExportedRule, NeedsAnIdentifierForAName) {
  for (const char* name : {"", "2bins", "my rule", "a;b", "é"}) {
    EXPECT_THAT(RefusalOf([&] { SourceOf(NeighbourRule(), name); }).message,
                HasSubstr("C identifier"));
  }
}

}  // namespace
}  // namespace scorequant::test
