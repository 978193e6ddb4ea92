// What a solver returns.

#ifndef SCOREQUANT_SOLVERS_COMMON_SOLUTION_H_
#define SCOREQUANT_SOLVERS_COMMON_SOLUTION_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "base/buffer.h"
#include "rule/affine.h"
#include "solvers/common/request.h"

namespace scorequant {

// What the exchange's last scan found, if that left nothing to move.
struct FinalScan {
  double value;
  double best_gain;
};

struct Solution {
  AffineRule rule;         // For raw scores.
  Buffer<int32_t> labels;  // The exchange's. They need not be the rule's.
  StopReason stop_reason = StopReason::kConverged;
  std::vector<double> history;  // Of Metric::value().
  std::optional<FinalScan> scan = std::nullopt;
};

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_COMMON_SOLUTION_H_
