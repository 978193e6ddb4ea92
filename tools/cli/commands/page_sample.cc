#include "commands/page_sample.h"

#include <algorithm>
#include <cmath>

namespace scorequant::cli {
namespace {

constexpr double kPageRows = 4000;

}  // namespace

PageSample::PageSample(int columns, double share)
    : columns_(columns), capacity_(std::lround(share * kPageRows)) {}

// Reservoir sampling. A fixed stride could fall in step with the file's order.
void PageSample::Add(std::span<const double> scores,
                     std::span<const double> weights,
                     std::span<const int32_t> labels) {
  const size_t width = columns_ + 2;
  for (size_t i = 0; i < labels.size(); ++i, ++seen_) {
    const size_t slot = seen_ < capacity_ ? seen_ : random_() % (seen_ + 1);
    if (slot >= capacity_) continue;
    kept_.resize(std::max(kept_.size(), (slot + 1) * width));
    double* row = &kept_[slot * width];
    std::ranges::copy(scores.subspan(i * columns_, columns_), row);
    row[columns_] = weights.empty() ? 1 : weights[i];
    row[columns_ + 1] = labels[i];
  }
}

void PageSample::Fill(const Ranks& ranks, PageInput& page) const {
  for (size_t j = page.column_names.size(); j < columns_; ++j) {
    page.column_names.push_back(Text("score ", j));
  }
  for (const std::vector<double>& part : ranks.GatherValues<double>(kept_)) {
    for (size_t at = 0; at < part.size(); at += columns_ + 2) {
      const double* row = &part[at];
      page.sample_scores.insert(page.sample_scores.end(), row, row + columns_);
      page.sample_weights.push_back(row[columns_]);
      page.sample_labels.push_back(static_cast<int32_t>(row[columns_ + 1]));
    }
  }
}

}  // namespace scorequant::cli
