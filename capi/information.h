#ifndef SCOREQUANT_CAPI_INFORMATION_H_
#define SCOREQUANT_CAPI_INFORMATION_H_

#include "capi/call.h"
#include "table/bin_sums.h"
#include "uncertainty/closure_sums.h"

namespace scorequant::capi {

// The information report of labels on the call's table.
sq_report InformationReport(Call& call, const Labels& labels,
                            const Criterion& criterion);

// The same from sums, which may be those of many tables.
sq_report InformationReport(Call& call, const BinSums& sums,
                            const ClosureSums& closure,
                            const Criterion& criterion,
                            const Description& description);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_INFORMATION_H_
