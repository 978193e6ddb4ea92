// Exit statuses, help, and care for the user's files and text.

#include "harness.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class MannersTest : public CommandTest {
 protected:
  MannersTest() { WriteSample("t.csv", SixRows()); }
};

TEST_F(MannersTest, EachCommandHasAnExample) {
  for (const std::string command :
       {"demo", "fit", "sweep", "report", "compare", "certify", "apply",
        "scores", "templates", "export"}) {
    EXPECT_THAT(Done("--help").out, HasSubstr("  " + command + " "));
    EXPECT_THAT(Done(command + " --help").out,
                testing::ContainsRegex("Example:\n *scorequant " + command));
  }
  EXPECT_EQ(Done("--version").out,
            std::string("scorequant ") + sq_version() + "\n");
}

TEST_F(MannersTest, WrongUsageIsStatusTwo) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "name a command"},
      {"fot", "fot"},
      {"fit t.csv", "--bins"},
      {"fit t.csv --bins two", "--bins takes a whole number"},
      {"fit t.csv --bins 3 --holdout 1", "--holdout must lie"},
      {"fit t.csv --bins 3 --criterion best", "--criterion must be one of"},
      {"fit t.csv --bins 3 --min-bin-rows 1.5",
       "--min-bin-rows takes a whole number"},
      {"fit t.csv --bins 3 --priors 1,1", "--priors needs --posteriors"},
      {"fit t.csv --bins 3 --rule x --labels ./x", "two outputs"},
      {"fit t.csv --bins 3 --json --labels -", "two outputs"},
      {"report t.csv", "one of --rule, --label and --labels"},
      {"compare t.csv --label a", "two binnings"},
      {"scores t.csv", "--posteriors"}};
  for (const auto& [arguments, cause] : cases) {
    EXPECT_THAT(Refused(arguments, 2), HasSubstr(cause));
  }
  EXPECT_THAT(Refused("fit absent.csv --bins 3"),
              HasSubstr("cannot read absent.csv"));
  EXPECT_THAT(Refused("fit t.csv --bins 65537"), HasSubstr("limit of 65536"));
}

TEST_F(MannersTest, AnOutputNeverOverwritesAnInput) {
  Done("fit t.csv --bins 3 --rule r");
  const std::string before = Read("t.csv") + Read("r");
  Shell("ln -s t.csv soft; ln t.csv hard");
  for (const char* arguments :
       {"fit t.csv --bins 3 --labels ./t.csv", "fit t.csv --bins 3 --rule soft",
        "fit soft --bins 3 --html hard", "apply r - -o t.csv <t.csv",
        "apply r t.csv -o r", "apply r t.csv >>t.csv", "export r -o r"}) {
    EXPECT_THAT(Refused(arguments), HasSubstr("would overwrite the input"));
  }
  EXPECT_EQ(Read("t.csv") + Read("r"), before);
}

TEST_F(MannersTest, AFailureLeavesOldFilesWhole) {
  Write("r", "old");
  Refused("fit t.csv --bins 30 --rule r --labels l.csv");
  EXPECT_THAT(Refused("fit t.csv --bins 3 --rule r --labels absent/l.csv"),
              HasSubstr("cannot write absent/l.csv"));
  EXPECT_EQ(Read("r"), "old");
  EXPECT_THAT(Files(), ElementsAre("r", "t.csv"));
  EXPECT_THAT(Refused("fit t.csv --bins 3 >/dev/full"),
              HasSubstr("cannot write"));
}

// Opening the pipe waits for the program, which by then has begun its outputs.
TEST_F(MannersTest, CtrlCLeavesNoHalfWrittenFile) {
  Write("r", "old");
  const Outcome outcome = Shell(
      "mkfifo pipe\n"
      "env --default-signal=INT scorequant fit pipe --bins 3 --rule r --labels "
      "l.csv &\n"
      "exec 3>pipe; ls -A; kill -INT $!; wait $!");
  EXPECT_THAT(outcome.out, HasSubstr(".part"));
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(Read("r"), "old");
  EXPECT_THAT(Files(), ElementsAre("pipe", "r", "t.csv"));
}

TEST_F(MannersTest, ProgressIsDrawnOnlyOnATerminal) {
  WriteSample("t.csv", GaussianSample(10000, 1, 1));
  const std::string slow =
      "(sleep 0.6; cat t.csv) | scorequant fit - --weight w --bins 2";
  EXPECT_EQ(Shell(slow).err, "");
  EXPECT_THAT(Shell("script -qec '" + slow + "' /dev/null").out,
              HasSubstr("% reading"));
  EXPECT_THAT(Done("fit t.csv --bins 2 --weight w --verbose").err,
              HasSubstr("reading t.csv"));
}

TEST_F(MannersTest, UsersTextStaysText) {
  Write("t.csv", "\"<b>\"\"\\\",\x1b[2Jé\n1.5,2\n-1,0.5\n3,-1\n");
  const Outcome fit = Done("fit t.csv --bins 2 --json");
  EXPECT_EQ(fit.String("/fit/column_names/0"), "<b>\"\\");
  EXPECT_EQ(fit.String("/fit/column_names/1"), "\x1b[2Jé");
  EXPECT_THAT(fit.err + Done("fit t.csv --bins 2").out, Not(HasSubstr("\x1b")));

  Write("t.csv",
        "u;v;@note;x;id\n0,5;0,5;=1+1;-1,5;007\n0,5;0,5;\"a,\"\"b\";-2;"
        "9007199254740993\n");
  EXPECT_EQ(Done("scores t.csv --ratios u,v --fractions 1,1").out,
            "score_u,'@note,x,id\n0,'=1+1,-1.5,007\n0,\"a,\"\"b\",-2,"
            "9007199254740993\n");
}

}  // namespace
}  // namespace scorequant::test
