#ifndef SCOREQUANT_TESTS_SUPPORT_SIMD_TARGETS_H_
#define SCOREQUANT_TESTS_SUPPORT_SIMD_TARGETS_H_

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "rule/predict.h"

namespace scorequant::test {

// Runs `check` with the kernels of each instruction set that the CPU has.
template <typename Check>
void ForEachSimdTarget(const Check& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(SimdTarget(), hwy::TargetName(target));
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_SIMD_TARGETS_H_
