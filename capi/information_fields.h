#ifndef SCOREQUANT_CAPI_INFORMATION_FIELDS_H_
#define SCOREQUANT_CAPI_INFORMATION_FIELDS_H_

#include "capi/report.h"
#include "information/criterion.h"
#include "information/information.h"
#include "table/description.h"

namespace scorequant::capi {

// The retention algebra's results, with provenance and warnings.
void AddInformationFields(const Information& information,
                          const Criterion& criterion,
                          const Description& description, sq_report& report);

}  // namespace scorequant::capi

#endif  // SCOREQUANT_CAPI_INFORMATION_FIELDS_H_
