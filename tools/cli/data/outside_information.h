// The matrix of --outside-information.

#ifndef SCOREQUANT_TOOLS_CLI_DATA_OUTSIDE_INFORMATION_H_
#define SCOREQUANT_TOOLS_CLI_DATA_OUTSIDE_INFORMATION_H_

#include <vector>

#include "data/score_columns.h"

namespace scorequant::cli {

// By row. Empty if the flag was not given.
std::vector<double> ReadOutsideInformation(Session& session,
                                           const ScoreColumns& scores);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DATA_OUTSIDE_INFORMATION_H_
