// The commands on real samples, in the folder that SCOREQUANT_DATA names.

#include <cmath>
#include <cstdlib>

#include "harness.h"

namespace scorequant::test {
namespace {

class RealDataTest : public CommandTest {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("SCOREQUANT_DATA");
    if (folder == nullptr || !std::filesystem::is_directory(folder)) {
      GTEST_SKIP() << "SCOREQUANT_DATA names no folder";
    }
    std::filesystem::create_directory_symlink(std::filesystem::absolute(folder),
                                              folder_ / "data");
  }
};

TEST_F(RealDataTest, CytometryScoresInTwentyBins) {
  const Outcome fit =
      Done("fit data/hipc_1228_scores.csv --weight weight --bins 20 --json");
  EXPECT_GE(fit.Number("/fit/geometric_mean_retention"), 0.9840);
  EXPECT_EQ(fit.Number("/fit/exchange_stable"), 1);
}

TEST_F(RealDataTest, CytometryPosteriorsGiveThoseScores) {
  const std::string counts = "422,6191,53,1906,5556,493,1716,6371,2247,6387";
  const std::string posteriors = "data/hipc_1228_posteriors.csv";
  Done("scores " + posteriors + " --posteriors \"$(head -n 1 " + posteriors +
       " | cut -d, -f1-10)\" --priors " + counts + " --fractions " + counts +
       " -o s.csv");
  const Csv published = ReadRealData("hipc_1228_scores.csv").value_or(Csv());
  ASSERT_EQ(published.names.size(), 10);
  for (const std::string& name : published.names) {
    const auto expected = published.Column(name);
    const auto found =
        ReadColumn("s.csv", name == "weight" ? name : "score_" + name);
    ASSERT_EQ(found.size(), expected.size());
    // The file has seven digits.
    for (size_t i = 0; i < found.size(); ++i) {
      ASSERT_NEAR(found[i], expected[i], 1e-6 * std::abs(expected[i]) + 1e-15)
          << name << i;
    }
  }
}

TEST_F(RealDataTest, HiggsBinsKeepTenBackgroundRows) {
  const std::string table =
      " data/fair_higgs_posteriors.csv --weight weight --class label";
  Done("fit" + table +
       " --posteriors p_background,p_signal --priors 1,1 --yields "
       "1050391,1038.6 --bins 6 --min-bin-rows 10 --floor-classes background "
       "--rule r");
  const Outcome templates = Done("templates --rule r --json" + table);
  EXPECT_EQ(templates.String("/templates/class_names/0"), "background");
  for (int bin = 0; bin < 6; ++bin) {
    EXPECT_GE(
        templates.Number("/templates/counts/" + std::to_string(bin) + "/0"),
        10);
  }
}

TEST_F(RealDataTest, SignedWeightsFit) {
  const std::string flags = " --weight weight --weight-kind signed --json";
  const Outcome leptons = Done(
      "fit data/atlas_4lep_posteriors.csv --posteriors p_Z,p_ttW,p_ttbar_lep "
      "--priors 1,1,1 --yields 307.70,10.00,85.12 --bins 6" +
      flags);
  EXPECT_THAT(
      leptons.Numbers("/fit/bin_weights"),
      testing::AllOf(testing::SizeIs(6), testing::Each(testing::Gt(0))));
  EXPECT_GE(Done("fit data/z_nlo_scores.csv --bins 8" + flags)
                .Number("/fit/retention"),
            0.96);
}

}  // namespace
}  // namespace scorequant::test
