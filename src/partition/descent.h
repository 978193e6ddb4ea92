// Guarded batch steps on a cloud. A step sends every row to its bin under the
// current rule; the next rule heads for the nearest means in the criterion's
// metric, with momentum. Such a step can lose, so the best rule is remembered,
// and the descent rolls back to it.

#ifndef SCOREQUANT_PARTITION_DESCENT_H_
#define SCOREQUANT_PARTITION_DESCENT_H_

#include <cstdint>

#include "numerics/buffer.h"
#include "numerics/context.h"
#include "partition/cells.h"
#include "partition/cloud.h"
#include "partition/frame.h"
#include "partition/layout.h"

namespace scorequant {

// Rows of one cloud in bins.
struct Assignment {
  // Every row is in no bin.
  Assignment(const Cloud& cloud, int n_bins);
  Assignment Copy() const;

  Buffer<int32_t> labels;
  Cells cells;

 private:
  Assignment() = default;
};

struct DescentLimits {
  int64_t steps = 0;
  double bar = -kInfinity;  // Give up once this value is out of reach.
};

// Improves the layout, and leaves its rows in `assignment`. Returns the steps
// taken. Collective.
int64_t Descend(Context& context, const Cloud& cloud, const Frame& frame,
                const Objective& objective, DescentLimits limits,
                Layout& layout, Assignment& assignment);

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_DESCENT_H_
