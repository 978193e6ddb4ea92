// Ranks that are out of step get one error, and read nothing of each other's.

#include "base/ranks.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <barrier>
#include <cstring>
#include <thread>

#include "base/arithmetic.h"
#include "capi/reports/report.h"
#include "rule/rule.h"

namespace scorequant {
namespace {

using testing::HasSubstr;

// Runs body(ranks) on two threads, and returns their one error, if any.
std::string ErrorOfPair(const std::function<void(Ranks&)>& body) {
  std::barrier<> barrier(2);
  std::array<std::string, 2> sent, errors;
  const auto run = [&](int rank) {
    Ranks ranks(rank, 2, [&](const void* send, void* receive, int64_t bytes) {
      sent[rank].assign(static_cast<const char*>(send), bytes);
      barrier.arrive_and_wait();
      const bool matched = sent[0].size() == sent[1].size();
      EXPECT_TRUE(matched);
      if (matched)
        (sent[0] + sent[1]).copy(static_cast<char*>(receive), 2 * bytes);
      barrier.arrive_and_wait();
      return matched;
    });
    try {
      body(ranks);
    } catch (const std::exception& failure) {
      errors[rank] = failure.what();
    }
  };
  std::jthread other(run, 1);
  run(0);
  other.join();
  EXPECT_EQ(errors[0], errors[1]);
  return errors[0];
}

TEST(Ranks, SumsOfUnequalLengthAreRefused) {
  EXPECT_THAT(ErrorOfPair([](Ranks& ranks) {
                std::vector<double> values(ranks.rank() == 0 ? 3 : 1000);
                ranks.Sum(values);
              }),
              HasSubstr("disagree"));
}

TEST(Ranks, AgreeOnVectorsOfOneLength) {
  EXPECT_EQ(ErrorOfPair([](Ranks& ranks) {
              const int64_t targets = CommonArithmetic(ranks).simd_targets;
              EXPECT_EQ(targets & (HWY_SVE | HWY_SVE2), 0);
            }),
            "");
}

TEST(Ranks, OfTwoArchitecturesAreRefused) {
  constexpr int64_t kForeign = HWY_ARCH_X86 ? HWY_NEON : HWY_AVX2;
  ErrorOfPair([&](Ranks& ranks) {
    if (ranks.rank() == 1) {
      ranks.GatherOne(kForeign);
    } else {
      EXPECT_THAT([&] { CommonArithmetic(ranks); },
                  testing::ThrowsMessage<std::exception>(
                      HasSubstr("share no instruction set")));
    }
  });
}

TEST(Ranks, UnlikeExchangesAreRefused) {
  std::vector<double> two(2);
  const std::vector<float> three(3);
  const std::vector<std::function<void(Ranks&)>> exchanges = {
      [&](Ranks& ranks) { ranks.Sum(two); },
      [&](Ranks& ranks) { ranks.Max(two); },
      [&](Ranks& ranks) { ranks.Gather<double>(two); },
      [&](Ranks& ranks) { ranks.Gather<float>(three); },
      [&](Ranks& ranks) { ranks.Total(1); },
      [&](Ranks& ranks) { ranks.Finish(); }};
  for (size_t a = 0; a < exchanges.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      EXPECT_THAT(ErrorOfPair([&](Ranks& ranks) {
                    exchanges[ranks.rank() == 0 ? a : b](ranks);
                  }),
                  HasSubstr("rank 1: its call"));
    }
  }
}

// As when one rank makes new options, and the other keeps its old ones.
TEST(Ranks, NeedNotHaveThePastInCommon) {
  EXPECT_EQ(ErrorOfPair([](Ranks& ranks) {
              Ranks unused = ranks;
              EXPECT_EQ(ranks.Total(1), 2);
              EXPECT_EQ((ranks.rank() == 0 ? ranks : unused).Total(2), 4);
            }),
            "");
}

TEST(Ranks, ATransportThatDamagesMessagesIsRefused) {
  for (const int filler : {0x00, 0x7f, 0xff}) {
    Ranks ranks(0, 2, [&](const void*, void* receive, int64_t bytes) {
      std::memset(receive, filler, 2 * bytes);
      return true;
    });
    try {
      ranks.Total(1);
      ADD_FAILURE();
    } catch (const SharedFailure& failure) {
      EXPECT_EQ(failure.status, Status::kCallbackFailed);
    }
  }
}

TEST(Ranks, RulesThatDifferInOneBitAreRefused) {
  for (const double other : {1.0, 1 + 0x1p-52}) {
    EXPECT_EQ(ErrorOfPair([&](Ranks& ranks) {
                Rule rule;
                rule.kind = AffineRule{
                    {0}, Matrix(2, 1), {0, ranks.rank() == 0 ? 1 : other}};
                rule.RequireSame(ranks);
              }),
              other == 1 ? "" : "the ranks disagree on the rule");
  }
}

TEST(Ranks, ReportsTakeTheNumbersOfTheFirst) {
  EXPECT_EQ(ErrorOfPair([](Ranks& ranks) {
              sq_report child(0), report(0);
              child.AddDouble("inner", 2 + ranks.rank(), "");
              report.AddDouble("outer", 5 + ranks.rank(), "");
              report.AddReport("child", child, "");
              capi::AgreeOnReport(ranks, report);
              EXPECT_EQ(report.fields[0].doubles[0], 5);
              EXPECT_EQ(report.fields[1].reports[0].fields[0].doubles[0], 2);
            }),
            "");
}

}  // namespace
}  // namespace scorequant
