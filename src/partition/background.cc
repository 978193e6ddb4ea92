#include "partition/background.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "information/templates.h"

namespace scorequant {
namespace {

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
                         const Labels& labels, std::span<const int> classes) {
  if (table.n_classes() < 2) return {};
  const TemplateSums sums = SumTemplates(context, table, labels);
  const std::vector<int> background =
      classes.empty() ? MajorityClass(sums)
                      : std::vector<int>(classes.begin(), classes.end());
  std::vector<int> bare;
  for (int b = 0; b < sums.n_bins() && !background.empty(); ++b) {
    if (std::ranges::all_of(background,
                            [&](int c) { return sums.counts(b, c) == 0; })) {
      bare.push_back(b);
    }
  }
  if (bare.empty()) return {};

  const std::vector<std::string>& names = table.description().class_names;
  std::string listed;
  for (const int c : background) {
    listed += listed.empty() ? "" : ", ";
    listed +=
        names.empty() ? Text("class ", Index{c}) : Text("'", names[c], "'");
  }
  return {{"no_background",
           Text("bin ", Index{bare[0]},
                bare.size() == 1
                    ? " has"
                    : Text(" and ", Counted(std::ssize(bare) - 1, "other"),
                           " have"),
                " no background rows (", listed,
                "), so the errors may look smaller than they are; set "
                "min_bin_rows with floor_classes")}};
}

}  // namespace scorequant
