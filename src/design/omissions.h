// Forgotten weights or a forgotten selection give a wrong error that looks
// right.

#ifndef SCOREQUANT_DESIGN_OMISSIONS_H_
#define SCOREQUANT_DESIGN_OMISSIONS_H_

#include "design/sums.h"

namespace scorequant::design {

// Fails if a sample has no weight, though its source's table has `columns`
// among which one is evidently of weights.
void RefuseUnusedWeights(const FitModel& model, int source,
                         const Names& columns);

// Fails if the rule was designed with weights, and these rows have none.
void RequireWeightsOfRule(const Rule& rule, const Sums& sums);

// Fails if the rule is that of a channel, and the analysis names none.
void RequireChannelOfRule(const Rule& rule, const FitModel& model);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_OMISSIONS_H_
