// The files of the command `rebin`. tests/rebin checks its figures.

#include "harness.h"
#include "rebin/small_workspace.h"

namespace scorequant::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class RebinCommandTest : public CommandTest {
 protected:
  RebinCommandTest() {
    Write("a.json", std::string(kSmallWorkspace));
    Write("b.json", std::string(kSmallWorkspace));
  }
};

TEST_F(RebinCommandTest, WritesTheWorkspaceAndSaysWhatChanged) {
  const Outcome done = Done("rebin a.json --bins 2 -o out.json");
  EXPECT_THAT(done.out, HasSubstr("In-sample error on mu"));
  EXPECT_THAT(done.out,
              HasSubstr("SR: from 3 bins to 2, starting at old bins 0, 2"));
  EXPECT_THAT(done.out, HasSubstr("CR: keeps its 1 bin"));
  EXPECT_THAT(Read("out.json"), HasSubstr("[140, 20]"));
  EXPECT_EQ(Done("rebin - --bins 2 -o - <a.json").out, Read("out.json"));
  EXPECT_THAT(Done("rebin a.json --validation b.json").out,
              HasSubstr("Validated error on mu"));
}

TEST_F(RebinCommandTest, NeverReplacesAnInputOrAnotherKindOfFile) {
  Write("settings.json", "{\"bins\": 8}\n");
  EXPECT_THAT(Refused("rebin a.json -o ./a.json"),
              HasSubstr("overwrite the input"));
  EXPECT_THAT(Refused("rebin a.json --validation b.json -o b.json"),
              HasSubstr("overwrite the input"));
  EXPECT_THAT(Refused("rebin a.json -o settings.json"),
              HasSubstr("not a pyhf workspace"));
  EXPECT_EQ(Read("a.json"), kSmallWorkspace);
  EXPECT_EQ(Read("b.json"), kSmallWorkspace);
}

TEST_F(RebinCommandTest, ARefusalNamesItsFileAndWritesNothing) {
  Write("b.json", "{");
  const std::string outputs = " -o out.json --html out.html";
  EXPECT_THAT(Refused("rebin b.json" + outputs),
              HasSubstr("b.json: it is cut short"));
  EXPECT_THAT(Refused("rebin a.json --validation b.json" + outputs),
              HasSubstr("b.json: it is cut short"));
  EXPECT_THAT(Files(), ElementsAre("a.json", "b.json"));
}

TEST_F(RebinCommandTest, ThePageShowsNamesAsText) {
  Shell("sed 's/SR/<i>SR/; s/top/<i>top/; s/jes/<i>jes/' a.json >b.json");
  Done("rebin b.json --bins 2 --html out.html");
  const std::string page = Read("out.html");
  EXPECT_THAT(page, HasSubstr("&#60;i&#62;SR"));
  EXPECT_THAT(page, Not(HasSubstr("<i>")));
  EXPECT_THAT(page, Not(testing::ContainsRegex("[^a-zA-Z](nan|inf)[^a-z]")));
}

}  // namespace
}  // namespace scorequant::test
