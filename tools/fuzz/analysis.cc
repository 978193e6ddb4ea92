// Any text is refused as an analysis file, or gives a design or a refusal.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "design/analysis_file.h"
#include "designs.h"
#include "io/error.h"

namespace scorequant::fuzz {
namespace {

test::Sources RowsFor(const api::Report& model) {
  test::Sources sources;
  for (const api::Report& source : model.Children("sources")) {
    test::Rows rows = SomeRows(source.Strings("columns"),
                               100 * static_cast<int>(sources.size()));
    const int64_t texts = std::ssize(source.Strings("texts"));
    for (const std::string& name : source.Strings("text_columns")) {
      const auto column = static_cast<int>(std::ranges::find(rows.names, name) -
                                           rows.names.begin());
      for (int64_t i = 0; i < rows.size(); ++i) {
        rows.at(i, column) = static_cast<double>((i + i / 7 * column) % texts);
      }
    }
    sources[source.String("name")] = rows;
  }
  return sources;
}

void UseAnalysis(const cli::AnalysisFile& file) {
  test::Sources sources;
  test::Sums sums;
  const bool summed = Accepted([&] {
    if (!file.names_features) api::SetKey(file.analysis, "on", {"bdt"});
    const auto model =
        api::Make<api::Report>(sq_analysis_report, file.analysis);
    Require(!model.Json().empty(), "a report is valid text");
    sources = RowsFor(model);
    sums = api::Make<test::Sums>(sq_sums_create, file.analysis, nullptr);
    test::AddAll(sums, sources);
  });
  if (summed) TryDesign(sums, sources, 3, QuickDesign().Set("resamples", 0));
}

}  // namespace
}  // namespace scorequant::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace cli = scorequant::cli;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    scorequant::fuzz::UseAnalysis(
        cli::ReadAnalysisFile(cli::Input::FromBytes("fuzzed", text)));
  } catch (const cli::Error& refusal) {
    scorequant::fuzz::Require(
        std::string_view(refusal.what()).starts_with("fuzzed"),
        "a refusal names the file");
  }
  return 0;
}
