// Tables of the kinds that trouble clustering.

#ifndef SCOREQUANT_TESTS_SUPPORT_AWKWARD_H_
#define SCOREQUANT_TESTS_SUPPORT_AWKWARD_H_

#include <cstdint>

#include "support/sample.h"

namespace scorequant::test {

// Kinds 0 to 6: Gaussian, heavy tails, many equal rows, very uneven weights,
// zero weights, a shifted origin, and tight clusters.
inline constexpr int kAwkwardKinds = 7;
Sample AwkwardSample(int kind, int64_t rows, int columns, uint64_t seed);

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_SUPPORT_AWKWARD_H_
