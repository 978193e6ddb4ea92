// Fails each allocation of each call in turn.

#include <gtest/gtest.h>

#include <cstdlib>

#include "hardening/calls.h"
#include "hardening/failing_new.h"
#include "hardening/searches.h"

namespace scorequant::test {
namespace {

// Goes on from allocation `next` until the call succeeds. Returns whether that
// was in spite of a failure, so that later allocations remain to be tried.
bool FailUntilSuccess(size_t position, int64_t refused, int64_t& next,
                      const std::string& expected) {
  const Inputs in;
  Outputs out(in);
  const ApiCall call = EveryCall(in, out)[position];
  while (!testing::Test::HasFailure()) {
    sq_error error{};
    FailAllocations(next++, refused);
    const int32_t status = call.invoke(ApiCall::kAsIs, &error);
    const bool failed = StopFailing();
    if (status == SQ_OK) {
      // This also shows that the failures before it changed no accumulator.
      EXPECT_EQ(out.Contents(), expected)
          << call.name << ", allocation " << next;
      return failed;
    }
    EXPECT_TRUE(failed && status == SQ_OUT_OF_MEMORY && !out.HasHandle())
        << call.name << ", allocation " << next << ": " << error.message;
  }
  return false;
}

void FailEachAllocation(int64_t refused) {
  int64_t failures = 0;
  for (size_t position = 0, count = CallCount(); position < count; ++position) {
    const std::string expected = OutcomeOf(Inputs(), position);
    const int64_t blocks = LiveBlocks();
    int64_t next = 0;
    while (FailUntilSuccess(position, refused, next, expected)) {
    }
    if (testing::Test::HasFailure()) return;
    ASSERT_EQ(LiveBlocks(), blocks) << "call " << position << " leaks";
    failures += next - 1;
  }
  EXPECT_GT(failures, 1000) << "the library does not use this operator new";
  testing::Test::RecordProperty("failures", std::to_string(failures));
}

TEST(Allocation, OneFailureIsAStatusAndLeaksNothing) { FailEachAllocation(1); }

TEST(Allocation, SoIsMemoryThatStaysExhausted) {
  FailEachAllocation(INT64_MAX);
}

// The report of the design, or nothing if memory ran out.
std::string DesignWhileFailing(const Search& search, const Sums& sums,
                               int64_t granted, int64_t refused) {
  sq_design* made = nullptr;
  sq_error error{};
  FailAllocations(granted, refused);
  const int32_t status =
      sq_design_create(sums, Search::kBins, search.options, &made, &error);
  const bool failed = StopFailing();
  if (status == SQ_OK) return ReportOf(Design(made)).Json();
  EXPECT_TRUE(failed && status == SQ_OUT_OF_MEMORY && made == nullptr)
      << "allocation " << granted << ": " << error.message;
  return "";
}

// A whole search allocates too often to fail each, so they are evenly spaced.
TEST(Allocation, SoIsAFailureAtAnyStageOfASearch) {
  const char* asked = std::getenv("SCOREQUANT_FAILURES");
  const int64_t failures = asked != nullptr ? std::stoll(asked) : 16;
  for (const Search& search : EverySearch(100)) {
    SCOPED_TRACE(search.name);
    const Sums sums = SumsOf(search.analysis, search.sources, search.options);
    FailAllocations(0, 0);
    const auto design = api::Make<Design>(sq_design_create, sums, Search::kBins,
                                          search.options);
    const int64_t allocations = AllocationsCounted();
    const std::string expected = ReportOf(design).Json();
    const int64_t blocks = LiveBlocks();
    int64_t refusals = 0;
    for (int64_t k = 0; k < failures; ++k) {
      const std::string found = DesignWhileFailing(
          search, sums, allocations * (2 * k + 1) / (2 * failures),
          k % 2 == 0 ? 1 : INT64_MAX);
      ASSERT_TRUE(found.empty() || found == expected) << "failure " << k;
      refusals += found.empty() ? 1 : 0;
    }
    EXPECT_GE(refusals, failures / 2);
    ASSERT_EQ(LiveBlocks(), blocks) << "the search leaks";
  }
}

}  // namespace
}  // namespace scorequant::test
