#ifndef SCOREQUANT_CAPI_INFORMATION_H_
#define SCOREQUANT_CAPI_INFORMATION_H_

#include "capi/call.h"

namespace scorequant::capi {

// The information report of labels on the call's table.
sq_report InformationReport(Call& call, const Labels& labels,
                            const Criterion& criterion);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_INFORMATION_H_
