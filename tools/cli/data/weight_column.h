// Which column has the weights.

#ifndef SCOREQUANT_CLI_DATA_WEIGHT_COLUMN_H_
#define SCOREQUANT_CLI_DATA_WEIGHT_COLUMN_H_

#include "api.h"
#include "data/header.h"
#include "session.h"

namespace scorequant::cli {

// That of --weight, or else the one that the rule remembers; `about_rule` may
// be null.
Columns ChooseWeights(const Session& session, const Header& header,
                      const api::Report& about_rule);

// For rows without weights: fails on a column that is not `used`, and is
// evidently one of weights.
void RefuseUnusedWeights(const Session& session, const Header& header,
                         const api::Report& about_rule, const Columns& used);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_CLI_DATA_WEIGHT_COLUMN_H_
