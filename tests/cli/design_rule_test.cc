// Rules of every shape and channel, from `design` through the other commands.

#include <cmath>
#include <random>
#include <sstream>

#include "harness.h"

namespace scorequant::test {
namespace {

const std::string kRuleClasses = " --class kind --signal-class s --weight w ";

const std::string kRegionsToml = R"(interest = ["mu"]
sample = [
  { name = "s", files = ["mc.csv"], where = { kind = "s" }, weight = "w" },
  { name = "b", files = ["mc.csv"], where = { kind = ["t", "z"] }, weight = "w" }]
modifier = [
  { name = "mu", type = "normfactor", samples = ["s"] },
  { name = "norm", type = "normsys", samples = ["b"], up = 1.2 }]
channel = [
  { name = "low", where = { region = 0 } },
  { name = "../high", where = { region = 1 }, on = ["b", "c"], bins = 4 },
  { name = "control", where = { region = 2 }, on = "c", edges = [0.5] }]
)";

class DesignRuleTest : public CommandTest {
 protected:
  static constexpr int kRows = 1800;

  DesignRuleTest() {
    WriteOutputs("mc.csv", 1);
    WriteOutputs("fresh.csv", 2);
  }

  // The outputs a, b and c of a classifier for the classes s, t and z. Weights
  // are multiples of 1/64, so that sums are exact in any order.
  void WriteOutputs(const std::string& name, int seed) const {
    std::mt19937_64 random(seed);
    std::normal_distribution<double> normal;
    std::ostringstream text;
    text.precision(8);
    text << "a,b,c,w,region,kind\n";
    for (int row = 0; row < kRows; ++row) {
      const int kind = row % 3;
      std::vector<double> odds(3);
      for (int c = 0; c < 3; ++c) {
        odds[c] = std::exp(normal(random) + (c == kind ? 1 : 0));
      }
      for (const double own : odds) {
        text << own / (odds[0] + odds[1] + odds[2]) << ",";
      }
      text << static_cast<double>(1 + random() % 8) / (kind == 0 ? 64 : 4)
           << "," << row / 3 % 3 << ","
           << "stz"[kind] << "\n";
    }
    Write(name, text.str());
  }

  // The background of each bin that `rule` gives, in one region or in all.
  std::vector<double> Background(const std::string& rule,
                                 const std::string& table,
                                 int region = -1) const {
    Done("apply " + rule + " " + table + " -o bins.csv");
    const Bins bins = ReadLabels("bins.csv");
    const std::vector<double> weights = ReadColumn(table, "w");
    std::vector<double> sums;
    for (int row = 0; row < kRows; ++row) {
      if (row % 3 == 0 || (region >= 0 && row / 3 % 3 != region)) continue;
      const auto bin = static_cast<size_t>(bins.at(row));
      sums.resize(std::max(sums.size(), bin + 1));
      sums[bin] += weights[row];
    }
    return sums;
  }
};

class DesignShapeTest : public DesignRuleTest,
                        public testing::WithParamInterface<const char*> {
 protected:
  Outcome Design(const std::string& flags = "") const {
    return Done("design mc.csv --bins 6 --resamples 4 --rule r.json --json " +
                (GetParam() + kRuleClasses) + flags);
  }
};

TEST_P(DesignShapeTest, TheRuleAndItsHeaderGiveTheDesignsBins) {
  // With few kept rows, the yields come from a second pass.
  for (const char* flags : {"--kept-rows 300", ""}) {
    const Outcome design = Design(flags);
    EXPECT_GT(design.Number("/design/n_bins"), 2);
    EXPECT_EQ(design.Numbers("/design/background"),
              Background("r.json", "mc.csv"));
  }
  Done("export r.json -o r.h");
  Write("main.c", R"(#include <stdio.h>
#include "r.h"
int main(void) {
  double row[3];
  puts("bin");
  while (scanf("%lf,%lf,%lf,%*s", row, row + 1, row + 2) == 3)
    printf("%d\n", scorequant_rule_predict(row));
})");
  EXPECT_EQ(Shell("cc main.c -lm && tail -n +2 fresh.csv | ./a.out").out,
            Done("apply r.json fresh.csv").out);
}

TEST_P(DesignShapeTest, ReportAndTemplatesJudgeTheRuleWithItsOwnColumns) {
  const Outcome design = Design();
  const Outcome own = Done("report mc.csv --rule r.json --resamples 4 --json");
  EXPECT_NEAR(own.Number("/design/sigma_in_sample/0"),
              design.Number("/design/sigma_in_sample/0"), 1e-12);
  EXPECT_THAT(own.err, testing::HasSubstr("rows_chose_rule"));

  const Outcome fresh = Done("report fresh.csv --rule r.json --json");
  EXPECT_EQ(fresh.String("/design/training_rows"), "none");
  const std::vector<double> background = Background("r.json", "fresh.csv");
  EXPECT_EQ(fresh.Numbers("/design/background"), background);

  Done("templates fresh.csv --rule r.json -o t.csv --workspace w.json");
  const std::vector<double> sums = ReadColumn("t.csv", "sum_weights");
  ASSERT_EQ(sums.size(), 3 * background.size());
  for (size_t b = 0; b < background.size(); ++b) {
    EXPECT_EQ(sums[3 * b + 1] + sums[3 * b + 2], background[b]);
  }
  double rows = 0;
  for (const double count : ReadColumn("t.csv", "rows")) rows += count;
  EXPECT_EQ(rows, kRows);
  EXPECT_THAT(Read("w.json"), testing::HasSubstr("mu_s"));
}

INSTANTIATE_TEST_SUITE_P(Shapes, DesignShapeTest,
                         testing::Values("--on a", "--on a,b", "--on a,b,c",
                                         "--on a,b,c --shape cells"));

TEST_F(DesignRuleTest, ThePrintedConditionsSelectTheRowsOfTheirBins) {
  for (const char* on : {"a,b", "a,b,c"}) {
    Write("summary", Done("design mc.csv --bins 6 --resamples 2 --rule r.json "
                          "--on " +
                          (on + kRuleClasses))
                         .out);
    // Each condition, joined if it was wrapped, becomes a line of awk.
    const Outcome selected = Shell(R"sh(
{ echo 'NR == 1 { print "bin"; next } { a = $1 + 0; b = $2 + 0; c = $3 + 0 }'
  sed -z 's/\n \{16\}/ /g' summary | sed -nE 's/ and / \&\& /g
    s/<= ([abc]) </<= \1 \&\& \1 </g
    s/^  Bin ([0-9]+) +(.*)/\2 { print \1 }/p'; } >select.awk
awk -F, -f select.awk fresh.csv)sh");
    EXPECT_EQ(selected.out, Done("apply r.json fresh.csv").out) << on;
  }
}

TEST_F(DesignRuleTest, ApplyFindsItsColumnsAndPutsAnEdgeInTheUpperBin) {
  Done("design mc.csv --on b --edges 0.2,0.5 --rule r.json" + kRuleClasses);
  const std::string bins = "bin\n0\n1\n2\n2\n0\n";
  Write("named.csv", "a,B\n9,0.19\n9,0.2\n9,0.5\n9,inf\n9,-inf\n");
  Shell("tail -n +2 named.csv >two.txt; cut -d, -f2 two.txt >one.txt");
  EXPECT_EQ(Done("apply r.json named.csv").out, bins);
  EXPECT_EQ(Done("apply r.json one.txt").out, bins);
  EXPECT_EQ(Done("apply r.json two.txt --columns 1").out, bins);
  EXPECT_THAT(Refused("apply r.json two.txt"), testing::HasSubstr("--columns"));
  Write("other.csv", "a\n0.3\n");
  EXPECT_THAT(Refused("apply r.json other.csv"),
              testing::HasSubstr("no column 'b'"));
  for (const char* value : {"nan", ""}) {
    Write("bad.csv", Read("named.csv") + "9," + value + "\n");
    EXPECT_THAT(Refused("apply r.json bad.csv -o out.csv"),
                testing::HasSubstr("bad.csv, line 7, column 'B'"));
    EXPECT_THAT(Files(), testing::Not(testing::Contains("out.csv")));
  }
}

TEST_F(DesignRuleTest, CompareTellsAGoodFeatureFromAUselessOne) {
  Done("design mc.csv --on a --bins 5 --rule good.json" + kRuleClasses);
  Done("design mc.csv --on region --edges 1 --rule poor.json" + kRuleClasses);
  const std::string command =
      "compare fresh.csv --rule poor.json --rule good.json";
  const auto sigma = [&](const std::string& rule) {
    return Done("report fresh.csv --json --rule " + rule)
        .Number("/design/sigma/0");
  };
  EXPECT_NEAR(Done(command + " --json").Number("/comparison/ratio/0"),
              sigma("poor.json") / sigma("good.json"), 1e-9);
  EXPECT_THAT(Done(command).out, testing::StartsWith("B gives the smaller"));
  EXPECT_THAT(Done("compare fresh.csv --rule good.json --rule good.json").out,
              testing::StartsWith("Undecided"));
}

TEST_F(DesignRuleTest, ASweepGivesWhatDesignGivesAndListsARefusal) {
  const std::string flags =
      " mc.csv --on a --class kind --signal-class s,t --weight w";
  const Outcome sweep = Done("sweep --bins 1,3,5 --json" + flags);
  EXPECT_EQ(
      sweep.Json("/designs/0"),
      Done("design --bins 3 --json --rule r.json" + flags).Json("/design"));
  EXPECT_EQ(Done("sweep mc.csv --bins 1,3,5 --json --rule r.json").out,
            sweep.out);
  EXPECT_THAT(Done("sweep --bins 1,3" + flags).out,
              testing::AllOf(testing::HasSubstr("error on mu_t"),
                             testing::HasSubstr("cannot be measured")));
}

TEST_F(DesignRuleTest, EachChannelHasARuleInAFileOfItsOwn) {
  Write("a.toml", kRegionsToml);
  const std::string command = "design a.toml --on a --bins 3 --resamples 2 ";
  const Outcome design = Done(command + "--rule r.json --json");
  const std::vector<std::string> rules = {"r.low.json", "r..._high.json",
                                          "r.control.json"};
  for (int c = 0; c < 3; ++c) {
    EXPECT_EQ(
        design.Numbers("/design/channels/" + std::to_string(c) + "/background"),
        Background(rules[c], "mc.csv", c));
  }
  EXPECT_THAT(Done("apply r.low.json mc.csv").err,
              testing::HasSubstr("the channel 'low'"));
  for (const char* given :
       {"--rule r.json", "--rule r..._high.json --rule r.low.json"}) {
    EXPECT_EQ(Done(std::string("report a.toml --resamples 2 --json ") + given)
                  .Json("/design/yields"),
              design.Json("/design/yields"));
  }
  EXPECT_THAT(Done("templates a.toml --resamples 2 --rule r.json").out,
              testing::EndsWith(",ok,control\n"));
  Refused("report a.toml --rule r.low.json");
  Refused(command + "--rule -", 2);

  Write("n.control.json", "a,b\n1,2\n");
  const std::vector<std::string> before = Files();
  EXPECT_THAT(Refused(command + "--rule n.json --workspace w.json"),
              testing::HasSubstr("n.control.json"));
  EXPECT_EQ(Files(), before);
}

TEST_F(DesignRuleTest, AChannelsRuleIsNotJudgedOnAllRowsUnasked) {
  Write("a.toml", kRegionsToml);
  Done("design a.toml --on a --bins 3 --resamples 0 --rule r.json");
  const std::string flags =
      " mc.csv --class kind --rule r.low.json --resamples 0 --json";
  for (const char* command : {"report", "templates"}) {
    EXPECT_THAT(Refused(command + flags), testing::HasSubstr("--channel-name"));
    EXPECT_EQ(Done(command + flags + " --channel-name low")
                  .Numbers("/design/background"),
              Background("r.low.json", "mc.csv"));
  }
  EXPECT_THAT(Done("export r.low.json").out,
              testing::HasSubstr("channel \"low\""));
  EXPECT_THAT(Refused("apply r..._high.json mc.csv --columns c,b"),
              testing::HasSubstr("not in the rule's order"));
}

TEST_F(DesignRuleTest, ManyChannelsGetTheirRules) {
  std::string toml = kRegionsToml.substr(0, kRegionsToml.find("channel"));
  for (int c = 0; c < 12; ++c) {
    toml += "[[channel]]\nname = 'c" + std::to_string(c) +
            "'\nwhere.part = " + std::to_string(c) + "\n";
  }
  Write("a.toml", toml);
  Shell(
      "awk '{ print $0 \",\" (NR > 1 ? int(NR / 3) % 12 : \"part\") }' "
      "fresh.csv >mc.csv");
  const Outcome design =
      Done("design a.toml --on a --bins 2 --resamples 0 --rule r.json --json");
  EXPECT_EQ(Done("report a.toml --rule r.json --resamples 0 --json")
                .Json("/design/yields"),
            design.Json("/design/yields"));
}

TEST_F(DesignRuleTest, FlagsAndRulesOfTheOtherKindAreRefused) {
  Done("design mc.csv --on a --bins 3 --rule r.json" + kRuleClasses);
  Done("fit mc.csv --columns a,b --weight w --bins 3 --rule scores.json");
  for (const char* arguments : {"report mc.csv --rule r.json --criterion trace",
                                "report mc.csv --rule r.json --level 0.9",
                                "compare mc.csv --rule r.json --label region",
                                "sweep mc.csv --on a --bins 2 --holdout 0.5",
                                "certify mc.csv --rule r.json"}) {
    EXPECT_THAT(Refused(arguments, 2), testing::HasSubstr("bins on scores"));
  }
  EXPECT_THAT(Refused("report mc.csv --rule scores.json --resamples 4", 2),
              testing::HasSubstr("--resamples is for bins on features"));
  EXPECT_THAT(Refused("compare mc.csv --rule r.json --rule scores.json"),
              testing::HasSubstr("scores.json is a rule on scores"));
  Shell("sed '1s/,w,/,v,/' fresh.csv >renamed.csv");
  EXPECT_THAT(Refused("report renamed.csv --rule r.json"),
              testing::HasSubstr("'w'"));
  EXPECT_EQ(Done("report renamed.csv --rule r.json --weight v --json").out,
            Done("report fresh.csv --rule r.json --json").out);
}

}  // namespace
}  // namespace scorequant::test
