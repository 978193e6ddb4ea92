#include "base/arithmetic.h"

#include <hwy/targets.h>

#include <utility>

#include "base/error.h"
#include "base/ranks.h"

namespace scorequant {
namespace {

thread_local Arithmetic thread_arithmetic;

}  // namespace

Arithmetic CurrentArithmetic() { return thread_arithmetic; }

Arithmetic CommonArithmetic(Ranks& ranks) {
  if (!ranks.distributed()) return {};
  // These add up as many lanes as each processor has, which may differ.
  constexpr int64_t kOfAnyLength = HWY_SVE | HWY_SVE2;
  int64_t targets = (hwy::SupportedTargets() & HWY_TARGETS & ~kOfAnyLength) |
                    HWY_STATIC_TARGET;
  for (const int64_t others : ranks.GatherOne(targets)) targets &= others;
  if (targets == 0) {
    Fail(Status::kRefused,
         "the ranks share no instruction set, so they would round differently; "
         "run them all on x86-64 or all on aarch64");
  }
  return {.portable = true, .simd_targets = targets};
}

ArithmeticScope::ArithmeticScope(Arithmetic arithmetic)
    : outer_(std::exchange(thread_arithmetic, arithmetic)) {}

ArithmeticScope::~ArithmeticScope() { thread_arithmetic = outer_; }

}  // namespace scorequant
