// The one or two directions of score space in which the bins are drawn.

#ifndef SCOREQUANT_TOOLS_CLI_HTML_VIEW_H_
#define SCOREQUANT_TOOLS_CLI_HTML_VIEW_H_

#include <span>
#include <string>
#include <vector>

#include "html/page.h"

namespace scorequant::cli::html {

struct Direction {
  double Of(std::span<const double> scores) const;

  std::vector<double> coefficients;
  std::string title;
  std::string meaning;  // A sentence for the caption; empty for a column.
};

// One direction if the scores lie on a line or the rule looks at one column.
std::vector<Direction> ChooseDirections(const PageInput& input);

// A drawn row: its place along the directions, its weight and its bin.
struct DrawnRow {
  double x, y, weight;
  int bin;
};

// At most `most` of the sample's rows, evenly spaced, and none without weight.
std::vector<DrawnRow> ProjectRows(const PageInput& input,
                                  const std::vector<Direction>& directions,
                                  size_t most);

// The occupied bins' mean scores, as rows; none if they are too many to draw.
std::vector<DrawnRow> ProjectMeans(const PageInput& input,
                                   const std::vector<Direction>& directions);

// Beyond this many bins, the page describes them together.
inline constexpr int kMostDrawnBins = 256;

}  // namespace scorequant::cli::html

#endif  // SCOREQUANT_TOOLS_CLI_HTML_VIEW_H_
