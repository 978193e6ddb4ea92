// What the targets do with sums and designs.

#ifndef SCOREQUANT_TOOLS_FUZZ_DESIGNS_H_
#define SCOREQUANT_TOOLS_FUZZ_DESIGNS_H_

#include <cstring>
#include <string>
#include <string_view>

#include "design/analyses.h"
#include "require.h"

namespace scorequant::fuzz {

// Runs calls that throw on a failure, which must be a refusal of the input.
inline bool Accepted(const auto& calls) {
  try {
    calls();
    return true;
  } catch (const api::Failure& failure) {
    if (failure.status() == SQ_INTERNAL_ERROR) throw;
    Require(failure.status() != SQ_OUT_OF_MEMORY, "small input needs little");
    return false;
  }
}

inline api::Options QuickDesign() {
  return api::Options().Set("resamples", 2).Set("min_bin_effective_rows", 2);
}

// Distinct events, with quarters from 0 to 3 in each column but the weights.
inline test::Rows SomeRows(const test::Texts& columns, int first_row) {
  test::Rows rows{columns, {}};
  for (int i = first_row; i < first_row + 60; ++i) {
    for (int j = 0; j < std::ssize(columns); ++j) {
      const double value = (i * i / (j + 3) + i) % 13 / 4.0;
      rows.values.push_back(columns[j].starts_with('w') ? 1 + value : value);
    }
  }
  return rows;
}

// A call that fails throws, which ends the run.
inline void UseDesign(const test::Design& design) {
  const api::Report report = test::ReportOf(design);
  Require(!report.Json().empty(), "a report is valid text");
  for (const double sigma : report.Doubles("sigma")) {
    Require(sigma > 0, "an error is a positive number");
  }
  const char* text = nullptr;
  Accepted([&] { api::Check(sq_design_workspace, design, &text); });
  for (const api::Report& channel : report.Children("channels")) {
    const auto rule = api::Make<api::Rule>(sq_design_channel_rule, design,
                                           channel.String("name").c_str());
    api::Check(sq_rule_to_json, rule, &text);
    api::Make<api::Rule>(sq_rule_from_json, text,
                         static_cast<int64_t>(std::strlen(text)));
  }
}

// The rows are for any further pass.
inline void TryDesign(const test::Sums& sums, const test::Sources& sources,
                      int bins, const api::Options& options) {
  test::Design design;
  const bool made = Accepted([&] {
    design = test::Finished(
        api::Make<test::Design>(sq_design_create, sums, bins, options),
        sources);
  });
  if (made) UseDesign(design);
}

}  // namespace scorequant::fuzz

#endif  // SCOREQUANT_TOOLS_FUZZ_DESIGNS_H_
