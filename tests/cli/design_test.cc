// The command `design`: what it reads, prints and writes.

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <sstream>

#include "harness.h"

namespace scorequant::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kShortFlags =
    " --on x --class kind --signal-class higgs --weight w --bins 5 ";

const std::string kSamplesToml = R"([[sample]]
name = "higgs"
files = ["mc.csv"]
where = { kind = "higgs" }
weight = "w"

[[sample]]
name = "top"
files = ["mc.csv"]
where = { kind = "top" }
weight = "w"

[[modifier]]
name = "mu"
type = "normfactor"
samples = ["higgs"]
)";

class DesignCommandTest : public CommandTest {
 protected:
  struct Event {
    double x;
    double w;
    bool signal;
  };

  // Weights are multiples of 1/64, so that sums are exact in any order. A tenth
  // of the background's are negative.
  DesignCommandTest() {
    std::mt19937_64 random(1);
    std::normal_distribution<double> normal;
    std::string text = "x,w,kind\n";
    for (int i = 0; i < 2000; ++i) {
      const bool signal = i % 4 == 0;
      const double x = std::round(1000 * normal(random)) / 1000 + 2 * signal;
      const double size = static_cast<double>(1 + random() % 8) / 64;
      const double w = signal ? size : (i % 10 == 1 ? -8 : 8) * size;
      events_.push_back({x, w, signal});
      std::ostringstream row;
      row.precision(17);
      row << x << "," << w << (signal ? ",higgs\n" : ",top\n");
      text += row.str();
    }
    Write("mc.csv", text);
    Write("a.toml", kSamplesToml);
  }

  // The edges, the errors and the yields.
  std::string Result(const std::string& arguments) const {
    const Outcome design = Done("design " + arguments + " --json");
    return design.Json("/design/edges") + design.Json("/design/sigma") +
           design.Json("/design/background") + design.Json("/design/signal");
  }

  std::string RefusedToml(const std::string& text) const {
    Write("bad.toml", text);
    return Refused("design bad.toml --on x");
  }

  std::vector<Event> events_;
};

TEST_F(DesignCommandTest, YieldsAndErrorAreThoseOfTheRowsBetweenTheEdges) {
  const Outcome design = Done("design mc.csv" + kShortFlags + "--json");
  const std::vector<double> edges = design.Numbers("/design/edges/0");
  ASSERT_EQ(edges.size(), 4U);
  std::vector<double> s(5), b(5), squares(5), background_squares(5);
  for (const auto& [x, w, signal] : events_) {
    const auto bin = std::ranges::upper_bound(edges, x) - edges.begin();
    (signal ? s : b)[bin] += w;
    squares[bin] += w * w;
    if (!signal) background_squares[bin] += w * w;
  }
  EXPECT_EQ(design.Numbers("/design/signal"), s);
  EXPECT_EQ(design.Numbers("/design/background"), b);
  double information = 0;
  for (size_t k = 0; k < 5; ++k) {
    information += s[k] * s[k] / (s[k] + b[k] + squares[k]);
    EXPECT_GE(b[k] * b[k] / background_squares[k], 10);
  }
  EXPECT_NEAR(design.Number("/design/sigma_in_sample/0"),
              1 / std::sqrt(information), 1e-9);
}

TEST_F(DesignCommandTest, SummaryLeadsWithTheErrorAndGivesEveryEdgeExactly) {
  const std::string command =
      "design mc.csv --on x --class kind --signal-class higgs --weight w "
      "--bins 30 --sigma-tolerance 0 --min-bin-effective-rows 5";
  const Outcome design = Done(command + " --json");
  const std::string summary = Done(command).out;
  const std::string lead = "Expected error on mu_higgs: ";
  ASSERT_TRUE(summary.starts_with(lead)) << summary;
  const double error = design.Number("/design/sigma_error/0");
  EXPECT_NEAR(std::stod(summary.substr(lead.size())),
              design.Number("/design/sigma/0"), error / 20);
  EXPECT_NEAR(std::stod(summary.substr(summary.find("+-") + 2)), error,
              error / 20);

  std::string listed = summary.substr(summary.find("Edges") + 5);
  std::ranges::replace(listed, ',', ' ');
  std::istringstream numbers(listed);
  std::vector<double> edges;
  for (double edge = 0; numbers >> edge;) edges.push_back(edge);
  EXPECT_GT(edges.size(), 20U);
  EXPECT_EQ(edges, design.Numbers("/design/edges/0"));
  EXPECT_THAT(summary, AllOf(HasSubstr("normfactor mu_higgs"),
                             HasSubstr("TransfoD"), HasSubstr("Upper limit"),
                             HasSubstr("Variance from data statistics")));
  EXPECT_THAT(Done(command + " --resamples 0").out,
              testing::StartsWith("In-sample error on mu_higgs"));
}

TEST_F(DesignCommandTest, EveryFormOfTheSameRowsGivesTheSameResult) {
  const std::string expected = Result("mc.csv" + kShortFlags);
  EXPECT_EQ(Result("a.toml --on x --bins 5 --shape edges"), expected);
  EXPECT_EQ(Result("mc.csv --threads 1" + kShortFlags), expected);
  EXPECT_EQ(Result("mc.csv --threads 3" + kShortFlags), expected);
  EXPECT_EQ(Result("- <mc.csv" + kShortFlags), expected);
  EXPECT_EQ(Result("- <a.toml --on x --bins 5"), expected);

  Shell(R"(head -n 700 mc.csv >one.csv
awk -F, -v OFS=, 'NR == 1 || NR > 700 { print $3, $1, $2 }' mc.csv >two.csv
{ printf '\357\273\277'; sed '1s/.*/"X","W","Kind"/; s/,/;/g; s/\./,/g; s/$/\r/' mc.csv; } >excel.csv
sed '1d; s/higgs/0/; s/top/1.0/; s/,/ /g' mc.csv >bare.txt
mkdir far && cp mc.csv far/own.csv && { echo 'on = "x"'; sed s/mc.csv/own.csv/ a.toml; } >far/b.toml)");
  EXPECT_EQ(Result("one.csv two.csv" + kShortFlags), expected);
  EXPECT_EQ(Result("excel.csv" + kShortFlags), expected);
  EXPECT_EQ(Result("far/b.toml --bins 5"), expected);
  const std::string bare = "bare.txt --on 0 --weight 1 --class 2 --bins 5 ";
  EXPECT_EQ(Result(bare + "--signal-class 0"), expected);
  EXPECT_EQ(Result(bare + "--class-names higgs,top --signal-class higgs"),
            expected);
}

TEST_F(DesignCommandTest, EachOfSeveralSignalsHasItsOwnError) {
  Shell(
      R"(awk -F, -v OFS=, 'NR % 8 == 2 { $1 -= 4; $3 = "vbf" } 1' mc.csv >two.csv)");
  const Outcome design = Done(
      "design two.csv --on x --class kind --signal-class vbf,higgs --weight w "
      "--json");
  EXPECT_EQ(design.Json("/design/interest"), R"(["mu_vbf","mu_higgs"])");
  EXPECT_EQ(design.Numbers("/design/sigma").size(), 2U);
  EXPECT_EQ(design.Json("/design/floor_samples"), R"(["top"])");
}

TEST_F(DesignCommandTest, ThreeKindsOfVariationAgreeOnTheSameChange) {
  // Both raise the background by a quarter, or both move it.
  Shell(
      R"(awk -F, -v OFS=, -v OFMT=%.17g 'NR == 1 { print $0, "w_up", "x_up"; next }
{ print $0, $3 == "top" ? 1.25 * $2 : "", $3 == "top" ? $1 + 0.25 : "NaN" }' mc.csv >wide.csv
awk -F, -v OFS=, 'NR == 1 { print "x,w,kind"; next } { print $1, $4, $3 }' wide.csv >heavy.csv
awk -F, -v OFS=, 'NR == 1 { print "x,w,kind"; next } { print $5, $2, $3 }' wide.csv >moved.csv
mv wide.csv mc.csv)");
  const auto error_with = [&](const std::string& up) {
    Write("v.toml", kSamplesToml +
                        "[[modifier]]\nname = 'v'\ntype = 'histosys'\n"
                        "samples = ['top']\nup = " +
                        up);
    return Done("design v.toml --on x --bins 1 --json")
        .Number("/design/sigma_in_sample/0");
  };
  double s = 0, b = 0, squares = 0;
  for (const auto& [x, w, signal] : events_) {
    (signal ? s : b) += w;
    squares += w * w;
  }
  const double plain = s + b + squares;
  for (const char* up : {"{ weight = 'w_up' }", "{ files = ['heavy.csv'] }",
                         "{ scale = 1.25 }"}) {
    EXPECT_NEAR(error_with(up), std::sqrt(plain + b * b / 16) / s, 1e-9) << up;
  }
  for (const char* up :
       {"{ columns = { x = 'x_up' } }", "{ files = ['moved.csv'] }"}) {
    EXPECT_NEAR(error_with(up), std::sqrt(plain) / s, 1e-9) << up;
  }
}

TEST_F(DesignCommandTest, FloorsAreMetOrRefused) {
  const Outcome design = Done(
      "design a.toml --on x --min-bin-effective-rows 25 --min-bin-weight 60 "
      "--json");
  EXPECT_THAT(design.Numbers("/design/bin_effective_rows"),
              testing::Each(testing::Ge(25)));
  EXPECT_THAT(design.Numbers("/design/background"),
              testing::Each(testing::Ge(60)));
  EXPECT_THAT(Refused("design a.toml --on x --min-bin-rows 1501"),
              AllOf(HasSubstr("even one bin"), HasSubstr("--min-bin-rows")));
}

TEST_F(DesignCommandTest, EdgesFallBetweenTheValuesOfADiscreteOutput) {
  Shell(
      R"(awk -F, -v OFS=, 'NR > 1 { $1 = ($1 > 0) + ($1 > 1.5) } 1' mc.csv >ties.csv)");
  const Outcome design = Done("design ties.csv" + kShortFlags + "--json");
  const std::vector<double> edges = design.Numbers("/design/edges/0");
  ASSERT_EQ(edges.size(), 2U);
  EXPECT_EQ(std::ceil(edges[0]), 1);
  EXPECT_EQ(std::ceil(edges[1]), 2);
  EXPECT_THAT(Done("design ties.csv" + kShortFlags).out,
              HasSubstr("3 of the 5 allowed"));
}

TEST_F(DesignCommandTest, AnInfiniteFeatureGoesToAnOuterBin) {
  Shell("sed -i '1a -inf,1000,top\\ninf,1000,higgs' mc.csv");
  const Outcome design =
      Done("design mc.csv" + kShortFlags + "--min-bin-effective-rows 1 --json");
  EXPECT_GT(design.Numbers("/design/background").front(), 999);
  EXPECT_GT(design.Numbers("/design/signal").back(), 999);
}

TEST_F(DesignCommandTest, AnEvidentColumnOfWeightsIsNotPassedOver) {
  Shell(
      "sed -i '1s/,w,/,weight,/' mc.csv; sed -i '5s/\"w\"/\"weight\"/; 11d' "
      "a.toml");
  const std::string tables =
      "design mc.csv --on x --class kind --signal-class higgs";
  EXPECT_THAT(Refused(tables), HasSubstr("--weight weight"));
  EXPECT_THAT(
      Refused("design a.toml --on x"),
      AllOf(HasSubstr("'top' has no 'weight'"), HasSubstr("--unweighted")));
  for (const std::string& command :
       {tables, std::string("design a.toml --on x")}) {
    EXPECT_EQ(Done(command + " --unweighted --bins 1 --json")
                  .Number("/design/background/0"),
              1500);
  }
}

TEST_F(DesignCommandTest, AWhereLosesNoRowToItsSpelling) {
  const std::string expected = Result("a.toml --on x --bins 3");
  Shell("sed -i 's/higgs/1/; 2s/1$/1.0/; 6s/1$/True/' mc.csv");
  Shell("sed -i 's/kind = .higgs./kind = \"1\"/' a.toml");
  EXPECT_EQ(Result("a.toml --on x --bins 3"), expected);
  Shell("sed -i '3s/top/Top/' mc.csv");
  EXPECT_THAT(Refused("design a.toml --on x"), HasSubstr("has 'Top', which"));
  Shell("sed -i '3s/Top//' mc.csv");
  EXPECT_THAT(Refused("design a.toml --on x"),
              HasSubstr("mc.csv, line 3 has no value"));
  Shell("sed -i '3s/$/top/; s/True/1/; s/top/0/' mc.csv");
  Shell(
      "sed -i 's/kind = .1./kind = true/; s/kind = .top./kind = false/' "
      "a.toml");
  EXPECT_EQ(Result("a.toml --on x --bins 3"), expected);
}

TEST_F(DesignCommandTest, ACutAndAGridAreJudged) {
  double inside = 0;
  for (const Event& event : events_) {
    if (!event.signal && event.x >= 0 && event.x < 1) inside += event.w;
  }
  Write("cut.toml", kSamplesToml +
                        "[[channel]]\nname = 'c'\n"
                        "where = { x = { min = 0, below = 1 } }\n");
  EXPECT_EQ(Done("design cut.toml --on x --bins 1 --json")
                .Numbers("/design/background")[0],
            inside);
  EXPECT_EQ(Done("design a.toml --on w,x --edges /0,1 --json")
                .Numbers("/design/background")[1],
            inside);
  EXPECT_THAT(Refused("design a.toml --on w,x --edges 0,1", 2),
              HasSubstr("0.5,0.8/120,130"));
}

TEST_F(DesignCommandTest, ErrorsInTheAnalysisFileGiveTheirPlace) {
  const std::map<std::string, std::string> errors = {
      {"vaule = 2",
       "line 17, column 1: there is no key 'modifier.vaule'; "
       "did you mean 'modifier.value'?"},
      {"[[samples]]",
       "line 17, column 1: there is no part of an analysis "
       "'samples'; a process is a 'sample'"},
      {"[[region]]", "a region is a 'channel'"},
      {"[[channel]]\nedges = [[1], [2]]", "takes a grid as in"},
      {"[[channel]]\nwhere = 'x > 1'", "{ m = { min = 120, max = 130 } }"},
      {"[[sample]]\nname = 'z'\nfiles = ['mc.csv']\nwhere.kind = '>0.5'\n"
       "weight = 'w'",
       "a cut is written as"},
      {"value = 1.0.0", "line 17, column 12: this is not valid TOML"},
      {"name = 'again'", "line 17, column 8: this is not valid TOML"},
      {"value = 'one'", "line 17, column 1: the key 'modifier.value' takes"},
      {"value = nan", "must be finite"},
      {"value = true", "line 17, column 9: the key 'modifier.value' has"},
      {"value = [1, 'a']", "mixes text and numbers"},
      {R"(score = "a\u0000b")", "NUL"},
      {"[[sample]]\nname = 'lost'", "'lost' has no 'files'"},
      {"[[sample]]\nname = 'z'\nfiles = ['z.csv']", "cannot read z.csv"},
      {"[[sample]]\nname = 'z'\nfiles = ['mc.csv']\nwhere.kind = 'Z'\n"
       "weight = 'w'",
       "the sample 'z' has no rows"},
      {"[[modifier]]\nname = 'n'\ntype = 'normsys'\nup = 1.1\nsamples = "
       "['tpo']",
       "bad.toml: there is no sample 'tpo'; did you mean 'top'?"}};
  for (const auto& [lines, error] : errors) {
    EXPECT_THAT(RefusedToml(kSamplesToml + lines + "\n"), HasSubstr(error));
  }
  EXPECT_THAT(RefusedToml(""), HasSubstr("has no sample"));
  std::string deep;
  for (int i = 0; i < 200000; ++i) deep += "a.";
  EXPECT_THAT(RefusedToml(deep + "a = 1"), HasSubstr("past the limit"));
  EXPECT_THAT(RefusedToml("a = " + std::string(200000, '[')),
              HasSubstr("not valid TOML"));
}

TEST_F(DesignCommandTest, AMissingColumnIsNamedWithItsNearestMatch) {
  for (const char* arguments :
       {"a.toml --on kinds",
        "mc.csv --on X --class kinds --signal-class higgs"}) {
    EXPECT_THAT(
        Refused(std::string("design ") + arguments),
        AllOf(HasSubstr("mc.csv"), HasSubstr("'kinds'; did you mean 'kind'?")));
  }
  EXPECT_THAT(Refused("design mc.csv --on x --class kind --signal-class higs"),
              HasSubstr("did you mean 'higgs'?"));
}

TEST_F(DesignCommandTest, AColumnOrAFileUnderTwoNamesIsRefused) {
  Write("shift.toml", kSamplesToml +
                          "[[modifier]]\nname = 's'\ntype = 'histosys'\n"
                          "up.columns.x = 'w'\n");
  for (const std::string feature : {"X", "0"}) {
    EXPECT_THAT(Refused("design shift.toml --on " + feature),
                HasSubstr("and 'x' are the same column of mc.csv"));
  }
  EXPECT_THAT(Refused("design mc.csv ./mc.csv" + kShortFlags),
              HasSubstr("mc.csv and ./mc.csv are the same file"));
}

TEST_F(DesignCommandTest, ABadValueIsRefusedWithItsLine) {
  // The last file starts in the second batch.
  Shell(
      "{ echo x,w,kind; for i in $(seq 33); do tail -n +2 mc.csv; done; } "
      ">long.csv");
  for (const char* row : {"NaN,1,top", ",1,top", "1,inf,top", "1,NA,higgs",
                          "one,1,top", "1,1,"}) {
    Write("bad.csv", Read("mc.csv") + row + "\n0,1,top\n");
    EXPECT_THAT(Refused("design bad.csv" + kShortFlags),
                HasSubstr("bad.csv, line 2002"))
        << row;
  }
  Write("bad.csv", "x,w,kind\n1,1,top\nnan,1,top\n");
  EXPECT_THAT(Refused("design long.csv bad.csv" + kShortFlags),
              AllOf(HasSubstr("bad.csv, line 3"), HasSubstr("'x'")));
  Write("none.csv", "x,w,kind\n");
  EXPECT_THAT(Refused("design none.csv" + kShortFlags), HasSubstr("no rows"));
}

TEST_F(DesignCommandTest, ASignalOfNoYieldIsRefusedAndAnotherTotalIsFlagged) {
  Write("double.toml", kSamplesToml +
                           "[[modifier]]\nname = 'gen'\ntype = 'histosys'\n"
                           "samples = ['top']\nup.scale = 2\n");
  EXPECT_THAT(Done("design double.toml --on x").out,
              HasSubstr("variation_changes_total"));
  Shell("sed -i 's/,[^,]*,higgs/,0,higgs/' mc.csv");
  EXPECT_THAT(Refused("design a.toml --on x"), HasSubstr("zero yield"));
}

TEST_F(DesignCommandTest, WrongUsageSaysWhatToGive) {
  EXPECT_THAT(Refused("design a.toml", 2), HasSubstr("--on"));
  EXPECT_THAT(Refused("design mc.csv --on x", 2), HasSubstr("--class"));
  EXPECT_THAT(Refused("design a.toml --on x --weight w", 2),
              HasSubstr("go with tables"));
  EXPECT_THAT(Refused("design a.toml mc.csv --on x", 2),
              HasSubstr("one analysis file"));
}

TEST_F(DesignCommandTest, NothingIsWrittenIfAnyPartFailsAndNoInputIsReplaced) {
  const std::string command = "design a.toml --on x --bins 3 ";
  Done(command + "--workspace w.json --html p.html");
  // An input that looks like the output's kind: an empty file.
  Write("empty.csv", "");
  Shell("sed '3s/\"]/\", \"empty.csv\"]/' a.toml >b.toml; ln -s mc.csv link");
  const std::string workspace = Read("w.json"), table = Read("mc.csv");
  const std::vector<std::string> before = Files();

  const std::string other = "design a.toml --on x --bins 2 --workspace w.json ";
  Refused(other + "--html /dev/full");
  Refused(other + "--html nowhere/p.html");
  Refused(other + "--html new.html --min-bin-rows 9999");
  Refused(command + "--html new.html --workspace /dev/full");
  for (const char* output : {"--workspace a.toml", "--workspace mc.csv",
                             "--html link", "--html w.json"}) {
    EXPECT_THAT(Refused(command + output), HasSubstr("would overwrite"));
  }
  EXPECT_THAT(Refused("design b.toml --on x --html empty.csv"),
              HasSubstr("would overwrite the input empty.csv"));
  EXPECT_EQ(Files(), before);
  EXPECT_EQ(Read("w.json"), workspace);
  EXPECT_EQ(Read("mc.csv"), table);
  EXPECT_EQ(Done(command + "--workspace -").out, workspace);
}

TEST_F(DesignCommandTest, BatchesAndFilesAddUp) {
  Shell(
      "{ echo x,w,kind; for i in $(seq 35); do tail -n +2 mc.csv; done; } "
      ">long.csv");
  const std::string flags =
      " --on x --class kind --signal-class higgs --weight w --bins 1 --json";
  const Outcome all = Done("design long.csv mc.csv" + flags);
  EXPECT_EQ(all.Json("/design/sample_rows"), "[18000,54000]");
  EXPECT_EQ(all.Number("/design/background/0"),
            36 * Done("design mc.csv" + flags).Number("/design/background/0"));
}

TEST_F(DesignCommandTest, TheDemoWritesItsExamplesButReplacesNoOtherFile) {
  EXPECT_THAT(Refused("demo --examples ."), HasSubstr("would overwrite"));
  EXPECT_EQ(Files(), (std::vector<std::string>{"a.toml", "mc.csv"}));
  Done("demo --examples new/search");
  Done("demo --examples new/search");
  EXPECT_THAT(Done("design new/search/analysis.toml --on bdt --bins 4").out,
              Not(HasSubstr("Warning")));
}

}  // namespace
}  // namespace scorequant::test
