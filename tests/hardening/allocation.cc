// Fails each allocation of each call in turn.

#include <gtest/gtest.h>

#include "hardening/calls.h"
#include "hardening/failing_new.h"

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

}  // namespace
}  // namespace scorequant::test
