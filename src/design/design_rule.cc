#include "design/design_rule.h"

#include <set>

namespace scorequant::design {
namespace {

// Empty unless all samples have the same.
std::string SharedColumn(const FitModel& model, const auto& column_of) {
  std::set<std::string> names;
  for (const Stream& stream : model.streams) {
    if (!stream.nominal) continue;
    const Source& source = model.sources[stream.source];
    const int column = column_of(stream, source);
    names.insert(column == kAbsent ? "" : source.columns[column]);
  }
  return names.size() == 1 ? *names.begin() : "";
}

}  // namespace

Rule RuleOfDesign(const Design& design, int channel) {
  const FitModel& model = *design.model;
  const ChannelDesign& own = design.channels[channel];
  if (own.loaded) return *own.loaded;
  Rule rule{design.chosen.rules[channel]};
  rule.channel = model.channels[channel].name;
  rule.description.column_names = model.channels[channel].on;
  rule.description.class_names = model.SampleNames();
  rule.description.weight_column = SharedColumn(
      model, [](const Stream& stream, const Source&) { return stream.weight; });
  rule.class_column = SharedColumn(
      model,
      [](const Stream&, const Source& source) { return source.class_column; });
  for (const SampleModel& sample : model.samples) {
    if (sample.signal) rule.signal_classes.push_back(sample.name);
  }
  rule.had_weights = model.HasWeights();
  rule.training_rows = own.rows.count;
  rule.training_fingerprint = own.rows.fingerprint;
  if (own.given) return rule;
  const std::span<const uint64_t> hashes = own.rows.hashes.values();
  rule.training_hashes.assign(hashes.begin(), hashes.end());
  if (own.search && design.chosen.method == "search")
    rule.training_search = own.search->ToNumbers();
  return rule;
}

}  // namespace scorequant::design
