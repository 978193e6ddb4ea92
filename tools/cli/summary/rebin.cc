#include "summary/rebin.h"

#include "summary/design.h"

namespace scorequant::cli {
namespace {

std::string SigmaIn(const api::Report& bins, const char* field, size_t i) {
  return WithError(ElementOf(bins, field, i), 0);
}

std::string MergingOf(const api::Report& channel) {
  const int64_t before = channel.Int("n_original_bins");
  const std::vector<int64_t> starts = channel.Ints("starts");
  if (std::ssize(starts) == before) {
    return Text("keeps its ", Counted(before, "bin"));
  }
  Names numbers;
  for (const int64_t start : starts) numbers.push_back(Text(start));
  return Text("from ", before, " bins to ", starts.size(),
              ", starting at old bins ", Listed(numbers, numbers.size()));
}

void AddMergings(const api::Report& design, size_t i, Summary& summary) {
  const bool validated = !IsInSample(design);
  std::vector<Names> rows = {{"", "Bins", "Error", "Against these bins"}};
  if (validated) rows[0].emplace_back("In sample");
  rows[0].emplace_back("Meets floors");
  const auto add = [&](const std::string& name, const api::Report& bins,
                       const std::string& excess) {
    Names& row = rows.emplace_back(Names{name, Text(bins.Int("n_bins")),
                                         SigmaIn(bins, "sigma", i), excess});
    if (validated) row.push_back(SigmaIn(bins, "sigma_in_sample", i));
    row.emplace_back(bins.Int("meets_floors") == 1 ? "yes" : "no");
  };
  add("These bins", design, "");
  for (const api::Report& bins : design.Children("baselines")) {
    add(BaselineName(bins.String("name")), bins,
        ExcessOverDesign(bins, i).value);
  }
  summary.Say("");
  summary.Say(Text("The error on ", design.Strings("interest")[i],
                   ", beside other bins"));
  summary.AddTable(rows);
}

}  // namespace

Summary SummaryOfRebinning(const api::Report& design, bool written) {
  Summary summary;
  const Names interest = design.Strings("interest");
  const api::Report original = design.Child("baselines");
  for (size_t i = 0; i < interest.size(); ++i) {
    summary.Say(Text(IsInSample(design) ? "In-sample" : "Validated",
                     " error on ", interest[i], ": ",
                     SigmaIn(original, "sigma", i), " before, ",
                     SigmaIn(design, "sigma", i), " after merging"));
  }
  for (const api::Report& channel : design.Children("channels")) {
    summary.Add("Channel",
                Text(channel.String("name"), ": ", MergingOf(channel)));
  }
  summary.Add("Measurement", design.String("measurement"));
  if (!written) summary.Add("Output", "none; -o writes the merged workspace");
  for (size_t i = 0; i < interest.size(); ++i) AddMergings(design, i, summary);
  summary.Say("");
  summary.Say("The error against the number of bins in a channel");
  AddErrorsByBins(design, summary);
  summary.AddWarnings(design);
  return summary;
}

}  // namespace scorequant::cli
