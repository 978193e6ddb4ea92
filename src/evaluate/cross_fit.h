// The interval of a rule that was fitted on all the rows at hand. The fit is
// repeated without each fifth of them, to measure how much better a rule does
// on its own rows than on others, and that optimism is taken off.

#ifndef SCOREQUANT_EVALUATE_CROSS_FIT_H_
#define SCOREQUANT_EVALUATE_CROSS_FIT_H_

#include "evaluate/evaluation.h"
#include "solvers/common/request.h"

namespace scorequant {

// `result` is that of the labels which `request` gave this table, measured by
// `criterion` as if they were fixed. Collective.
void CrossFit(Context& context, const Table& table, const FitRequest& request,
              const Criterion& criterion, double level,
              RetentionInterval& result);

// The same for labels that only look fitted, as if a default fit had made them.
// That is a guess, so the plug-in value and the published methods stay.
void CrossFitBareLabels(Context& context, const Table& table, int n_bins,
                        const Criterion& criterion, double level,
                        RetentionInterval& result);

}  // namespace scorequant

#endif  // SCOREQUANT_EVALUATE_CROSS_FIT_H_
