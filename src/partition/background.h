// Retention alone favours a bin that holds signal and no simulated background,
// which no analysis can use.

#ifndef SCOREQUANT_PARTITION_BACKGROUND_H_
#define SCOREQUANT_PARTITION_BACKGROUND_H_

#include <span>

#include "numerics/context.h"
#include "numerics/error.h"
#include "table/labels.h"
#include "table/table.h"

namespace scorequant {

// Warns of bins without background rows. The background is `classes` or, if
// that is empty, a class that has most of the weight. Collective.
Warnings CheckBackground(Context& context, const Table& table,
                         const Labels& labels, std::span<const int> classes);

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_BACKGROUND_H_
