// The program's operator new, which counts blocks and fails on request.

#ifndef SCOREQUANT_TESTS_HARDENING_FAILING_NEW_H_
#define SCOREQUANT_TESTS_HARDENING_FAILING_NEW_H_

#include <cstdint>

namespace scorequant::test {

int64_t LiveBlocks();

// Lets `granted` allocations through, fails the next `refused`, and lets the
// rest through.
void FailAllocations(int64_t granted, int64_t refused);

// How many were asked for since FailAllocations(0, 0).
int64_t AllocationsCounted();

// Ends that. Returns whether any allocation failed.
bool StopFailing();

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_HARDENING_FAILING_NEW_H_
