#include "design/omissions.h"

#include <algorithm>

#include "table/names.h"

namespace scorequant::design {
namespace {

bool CutsOrSelects(const Stream& stream, const Source& source,
                   const std::string& name) {
  const auto is_named = [&](int column) {
    return InLowerCase(source.columns[column]) == InLowerCase(name);
  };
  return std::ranges::any_of(stream.views, [&](const Stream::View& view) {
    return std::ranges::any_of(view.features, is_named) ||
           std::ranges::any_of(view.filters, is_named, &Stream::Filter::column);
  });
}

bool IsEvidentWeight(const FitModel& model, const std::string& name) {
  const std::string lowered = InLowerCase(name);
  return lowered == "weight" || lowered == "weights" ||
         std::ranges::any_of(model.streams, [&](const Stream& other) {
           return other.nominal && other.weight != kAbsent &&
                  model.sources[other.source].columns[other.weight] == name;
         });
}

}  // namespace

void RefuseUnusedWeights(const FitModel& model, int source,
                         const Names& columns) {
  if (model.unweighted) return;
  const Source& own = model.sources[source];
  for (const Stream& stream : model.streams) {
    if (!stream.nominal || stream.source != source || stream.weight != kAbsent)
      continue;
    for (const std::string& name : columns) {
      if (!IsEvidentWeight(model, name) || CutsOrSelects(stream, own, name))
        continue;
      Fail(Status::kInvalidArgument, stream.label,
           " has no 'weight', but the column '", name, "' of ", own.Quoted(),
           " looks like weights; name it as 'weight', or set option "
           "'unweighted' if each row counts once");
    }
  }
}

void RequireWeightsOfRule(const Rule& rule, const Sums& sums) {
  const FitModel& model = *sums.model();
  if (!rule.had_weights.value_or(false) || model.unweighted ||
      model.HasWeights() || sums.HasHistograms()) {
    return;
  }
  const std::string& column = rule.description.weight_column;
  Fail(Status::kRefused, "the rule was designed with weights",
       column.empty() ? "" : Text(" (the column '", column, "')"),
       ", and these rows have none; name their 'weight', or set option "
       "'unweighted' if each row counts once");
}

void RequireChannelOfRule(const Rule& rule, const FitModel& model) {
  if (rule.channel.empty() || !model.channels.front().name.empty()) return;
  Fail(Status::kRefused, "the rule is for the channel '", rule.channel,
       "', but would get every row; give an analysis with that channel, or "
       "set option 'channel_name' if all these rows belong to it");
}

}  // namespace scorequant::design
