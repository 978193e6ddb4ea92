#include "partition/background.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "information/templates.h"

namespace scorequant {
namespace {

constexpr int64_t kFewBackgroundRows = 10;

std::vector<int> MajorityClass(const TemplateSums& sums) {
  std::vector<double> totals(sums.n_classes());
  for (int b = 0; b < sums.n_bins(); ++b) {
    AddScaled(1, sums.weights.row(b), totals);
  }
  const auto heaviest = std::ranges::max_element(totals);
  if (2 * *heaviest <= std::accumulate(totals.begin(), totals.end(), 0.0)) {
    return {};
  }
  return {static_cast<int>(heaviest - totals.begin())};
}

}  // namespace

Warnings CheckBackground(Context& context, const Table& table,
                         const Labels& labels, const FitRequest& request) {
  if (table.n_classes() < 2) return {};
  const TemplateSums sums = SumTemplates(context, table, labels);
  const std::vector<int> background = request.floor_classes.empty()
                                          ? MajorityClass(sums)
                                          : request.floor_classes;
  if (background.empty()) return {};

  std::vector<double> counts(sums.n_bins());
  std::string listed;
  const std::vector<std::string>& names = table.description().class_names;
  for (const int c : background) {
    for (int b = 0; b < sums.n_bins(); ++b) counts[b] += sums.counts(b, c);
    listed += listed.empty() ? "" : ", ";
    listed +=
        names.empty() ? Text("class ", Index{c}) : Text("'", names[c], "'");
  }
  const auto thinnest = std::ranges::min_element(counts);
  const auto rows = static_cast<int64_t>(*thinnest);
  if (rows >= (request.floors.any() ? 1 : kFewBackgroundRows)) return {};
  const auto text = [&](const std::string& held) {
    return Text("bin ", Index{thinnest - counts.begin()}, " has ", held, " (",
                listed,
                "), so the errors may look smaller than they are; set "
                "min_bin_rows with floor_classes");
  };
  if (rows == 0) return {{"no_background", text("no background rows")}};
  return {{"thin_background", text("only " + Counted(rows, "background row"))}};
}

}  // namespace scorequant
