// The regions of a rule on two columns, as outlines on a plot.

#ifndef SCOREQUANT_TOOLS_CLI_HTML_CELLS_H_
#define SCOREQUANT_TOOLS_CLI_HTML_CELLS_H_

#include <vector>

#include "api.h"
#include "html/plot.h"

namespace scorequant::cli::html {

// One outline in pixels for each bin; empty if the bin is outside the plot.
std::vector<Points> CellOutlines(const api::Report& rule, const Plot& plot);

}  // namespace scorequant::cli::html

#endif  // SCOREQUANT_TOOLS_CLI_HTML_CELLS_H_
