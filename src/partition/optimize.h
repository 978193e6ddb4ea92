// The iterative optimizer, which serves every criterion: the search proposes
// bins, and the exact exchange settles them.

#ifndef SCOREQUANT_PARTITION_OPTIMIZE_H_
#define SCOREQUANT_PARTITION_OPTIMIZE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "numerics/buffer.h"
#include "numerics/context.h"
#include "partition/frame.h"
#include "partition/request.h"
#include "partition/work_rows.h"
#include "rule/rule.h"

namespace scorequant {

struct Solution {
  AffineRule rule;              // For raw scores.
  Buffer<int32_t> free_labels;  // Only if they were asked for.
  StopReason stop_reason = StopReason::kConverged;
  std::vector<double> history;  // Of Metric::value().
};

// `initial_labels` is read if the request has some. For the profiled criterion
// the search maximises the objective with `nuisance_weight`; a rule ends there,
// and free labels go on to the plain optimum. Collective.
Solution Optimize(Context& context, const WorkRows& rows, const Frame& frame,
                  const FitRequest& request,
                  std::span<const int32_t> initial_labels,
                  double nuisance_weight);

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_OPTIMIZE_H_
