// The report of a binned fit's inputs.

#ifndef SCOREQUANT_CAPI_TEMPLATES_H_
#define SCOREQUANT_CAPI_TEMPLATES_H_

#include "capi/call.h"
#include "information/templates.h"
#include "rule/rule.h"

namespace scorequant::capi {

// Reads the call's options of the topic `templates`.
// `rule` may be null.
sq_report TemplatesReport(Call& call, const TemplateSums& sums,
                          const Description& description, const Rule* rule);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_TEMPLATES_H_
