// Reports as one self-contained HTML page, with inline SVG and no script.

#ifndef SCOREQUANT_TOOLS_CLI_HTML_PAGE_H_
#define SCOREQUANT_TOOLS_CLI_HTML_PAGE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "api.h"

namespace scorequant::cli {

struct PageInput {
  std::string title;
  std::vector<std::string> column_names;  // May be empty.
  api::Report information;                // An information or partition report.
  api::Report evaluation;  // Of a rule or an accumulator; may be null.
  bool held_out;           // Whether `evaluation` is of rows kept from a fit.
  api::Rule rule;          // May be null.
  // By row: at most a few thousand rows, drawn evenly.
  std::vector<double> sample_scores;
  std::vector<double> sample_weights;  // Empty if all are 1.
  std::vector<int32_t> sample_labels;
};

std::string ReportPage(const PageInput& input);
std::string SweepPage(const std::string& title, const api::Report& sweep);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_HTML_PAGE_H_
