#include "design/double_counting.h"

#include <algorithm>
#include <set>
#include <string_view>

namespace scorequant::design {
namespace {

std::set<std::string_view> DistinctFiles(const Names& files,
                                         const std::string& owner) {
  std::set<std::string_view> distinct;
  for (const std::string& file : files) {
    if (distinct.insert(file).second) continue;
    Fail(Status::kInvalidArgument, "the 'files' of '", owner, "' name '",
         Shortened(file), "' twice, so its rows would count twice");
  }
  return distinct;
}

// Whether `wide` has no condition that keeps it from all rows of `narrow`.
bool ReachesInto(const Analysis::Sample& wide, const Analysis::Sample& narrow) {
  const auto others = ConditionsOfWhere(narrow.where);
  return std::ranges::all_of(ConditionsOfWhere(wide.where),
                             [&](const auto& condition) {
                               const auto other = others.find(condition.first);
                               return other != others.end() &&
                                      Overlap(condition.second, other->second);
                             });
}

// With another weight the same rows are another process, as for interference.
void CheckSamplesApart(const std::vector<Analysis::Sample>& samples) {
  for (const Analysis::Sample& sample : samples) {
    const std::set<std::string_view> files =
        DistinctFiles(sample.files, sample.name);
    for (const Analysis::Sample& other : samples) {
      if (&other == &sample || other.weight != sample.weight ||
          !ReachesInto(sample, other)) {
        continue;
      }
      for (const std::string& file : other.files) {
        if (!files.contains(file)) continue;
        Fail(Status::kInvalidArgument, "the sample '", sample.name,
             "' takes rows of '", Shortened(file), "' that are also in '",
             other.name,
             "', with the same weights, so the fit would count them twice; "
             "give each a 'where' that excludes the other");
      }
    }
  }
}

// Files of a variation stand for one sample, unless `where` divides them.
void CheckVariationFiles(const FitModel& model) {
  std::vector<const Stream*> apart;
  int nominal_source = 0;
  for (const Stream& stream : model.streams) {
    if (stream.nominal) nominal_source = stream.source;
    if (stream.source == nominal_source) continue;
    for (const Stream* other : apart) {
      if (other->sample != stream.sample && other->source == stream.source &&
          other->views == stream.views && other->weight == stream.weight) {
        Fail(Status::kInvalidArgument, other->label, " and ", stream.label,
             " are the same rows of ", model.sources[stream.source].Quoted(),
             "; give the modifier once for each sample, with its own files");
      }
    }
    apart.push_back(&stream);
  }
}

}  // namespace

void RefuseDoubleCounting(const Analysis& analysis, const FitModel& model) {
  CheckSamplesApart(analysis.samples);
  for (const Analysis::Modifier& modifier : analysis.modifiers) {
    DistinctFiles(modifier.up.files, modifier.name);
    DistinctFiles(modifier.down.files, modifier.name);
  }
  CheckVariationFiles(model);
}

}  // namespace scorequant::design
