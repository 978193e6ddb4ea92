#include "data/names.h"

#include <algorithm>

namespace scorequant::cli {
namespace {

std::optional<int> MatchOnly(std::string_view wanted, const Names& names,
                             std::string (*key)(std::string_view)) {
  const std::string wanted_key = key(wanted);
  if (std::ranges::count(names, wanted_key, key) != 1) return std::nullopt;
  return std::ranges::find(names, wanted_key, key) - names.begin();
}

}  // namespace

std::optional<int> MatchName(std::string_view wanted, const Names& names) {
  const auto found = std::ranges::find(names, wanted);
  if (found != names.end()) return found - names.begin();
  return MatchOnly(wanted, names, Lowered);
}

std::string Stem(std::string_view name) {
  for (const std::string_view prefix : {"p_", "score_"}) {
    if (name.size() > prefix.size() && Lowered(name).starts_with(prefix)) {
      return std::string(name.substr(prefix.size()));
    }
  }
  return std::string(name);
}

std::optional<int> MatchStem(std::string_view wanted, const Names& names) {
  if (const auto found = MatchName(wanted, names)) return found;
  return MatchOnly(wanted, names,
                   [](std::string_view name) { return Lowered(Stem(name)); });
}

}  // namespace scorequant::cli
