// The picture of the bins in score space.

#ifndef SCOREQUANT_TOOLS_CLI_HTML_SCORE_SPACE_H_
#define SCOREQUANT_TOOLS_CLI_HTML_SCORE_SPACE_H_

#include <string>
#include <vector>

#include "html/page.h"
#include "html/view.h"

namespace scorequant::cli::html {

std::string HistogramCard(const PageInput& input, const Direction& direction);
std::string ScatterCard(const PageInput& input,
                        const std::vector<Direction>& directions);

// Beyond this many bins, their numbers would hide the rows.
inline constexpr size_t kMostNumberedBins = 40;

inline constexpr std::string_view kCompressedNote =
    " Long tails are drawn in, on an axis that turns logarithmic.";

}  // namespace scorequant::cli::html

#endif  // SCOREQUANT_TOOLS_CLI_HTML_SCORE_SPACE_H_
