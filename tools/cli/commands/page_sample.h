// The rows that a page draws: a uniform sample of fixed size.

#ifndef SCOREQUANT_TOOLS_CLI_COMMANDS_PAGE_SAMPLE_H_
#define SCOREQUANT_TOOLS_CLI_COMMANDS_PAGE_SAMPLE_H_

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "html/page.h"
#include "ranks.h"

namespace scorequant::cli {

class PageSample {
 public:
  // `share` is this rank's part of all rows.
  explicit PageSample(int columns, double share = 1);

  // `scores` are by row, and `weights` are empty if all are 1.
  void Add(std::span<const double> scores, std::span<const double> weights,
           std::span<const int32_t> labels);

  // Gives the page the samples of all ranks, and names for unnamed columns.
  void Fill(const Ranks& ranks, PageInput& page) const;

 private:
  size_t columns_;
  size_t capacity_;
  size_t seen_ = 0;
  std::mt19937_64 random_;
  std::vector<double> kept_;  // By row: the scores, the weight and the label.
};

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_COMMANDS_PAGE_SAMPLE_H_
