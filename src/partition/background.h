// Retention alone favours a bin that holds signal and no simulated background,
// which no analysis can use.

#ifndef SCOREQUANT_PARTITION_BACKGROUND_H_
#define SCOREQUANT_PARTITION_BACKGROUND_H_

#include "numerics/context.h"
#include "numerics/error.h"
#include "partition/request.h"
#include "table/labels.h"
#include "table/table.h"

namespace scorequant {

// Warns of bins with no background rows or, unless floors were set, with few.
// The background is what the floors count, or else a class that has most of the
// weight. Collective.
Warnings CheckBackground(Context& context, const Table& table,
                         const Labels& labels, const FitRequest& request);

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_BACKGROUND_H_
