// What is wrong or doubtful in the rows, and in the bins that they gave.

#ifndef SCOREQUANT_DESIGN_DIAGNOSIS_H_
#define SCOREQUANT_DESIGN_DIAGNOSIS_H_

#include <span>

#include "design/design.h"

namespace scorequant::design {

// Fails if a sample, a variation, a channel or a text of a `where` has no rows.
void RequireRows(const Sums& sums);

// Fails if a signal has no yield. `totals` are the slots of all rows.
Warnings CheckTotals(const FitModel& model, std::span<const double> totals);

// `totals` are the statistics of all rows, which as one bin break a floor.
[[noreturn]] void FailOnFloors(const Channel& channel, const Floors& floors,
                               std::span<const double> totals);

// Fails if a search left a parameter of interest undetermined.
Warnings CheckBins(const Design& design);

// For a message: the first bin that has no positive yield.
std::string BinWithoutYield(const Design& design);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_DIAGNOSIS_H_
