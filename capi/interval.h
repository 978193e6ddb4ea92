// The reports that carry intervals.

#ifndef SCOREQUANT_CAPI_INTERVAL_H_
#define SCOREQUANT_CAPI_INTERVAL_H_

#include <string_view>

#include "capi/call.h"
#include "evaluate/evaluation.h"

namespace scorequant::capi {

// Fails unless it is in (0, 1) and the same on every rank.
void CheckLevel(Call& call, double level);

// "the geometric mean retention of the exact Fisher information", or the like.
std::string RetentionPhrase(CriterionKind kind, const Description& description);

sq_report IntervalReport(const Call& call, const RetentionInterval& result,
                         CriterionKind kind, const Description& description,
                         double level);

// `target` says what A and B are.
sq_report ComparisonReport(const Call& call, const Comparison& comparison,
                           CriterionKind kind, const Description& description,
                           std::string_view target, double level);

sq_report ClassReport(const Call& call, const ClassEvaluation& classes,
                      double level);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_INTERVAL_H_
