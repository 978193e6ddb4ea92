// What the evaluation of a table and that of an accumulator share.

#ifndef SCOREQUANT_CAPI_EVALUATE_H_
#define SCOREQUANT_CAPI_EVALUATE_H_

#include <optional>

#include "capi/call.h"
#include "evaluate/evaluation.h"

namespace scorequant::capi {

// For the call's table. Without the option `criterion` it is that of `rule`,
// which may be null.
Criterion ReadRuleCriterion(const Call& call, const Rule* rule);

// `truth` may be null.
Truth ReadTruth(Call& call, const sq_table* truth);

// For rows with classes: the fractions or yields of their transform, or else of
// the options, or else of the transform of `rule`, which may be null.
std::optional<ClassModel> ReadClassModel(const Call& call,
                                         const SampleSums& sums,
                                         const Rule* rule);

// Where that model is known, and the classes' weights contradict it.
Warnings WarningsOnClasses(const Call& call, const TemplateSums& templates,
                           const Description& description, const Rule* rule);

sq_report EvaluationReport(Call& call, const SampleSums& sums,
                           Evaluation evaluation, const Rule* rule,
                           double level);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_EVALUATE_H_
