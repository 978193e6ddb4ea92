#include "design/where.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace scorequant::design {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

// A value that is the limit in either precision counts as equal to it.
void Narrow(const std::string& side, double limit, Cut& cut) {
  const auto [low, high] = std::ranges::minmax(InBothPrecisions({limit}));
  if (side == "min" || side == "above") {
    cut.lowest = std::max(cut.lowest,
                          side == "min" ? low : std::nextafter(high, kNoLimit));
  } else {
    cut.highest = std::min(
        cut.highest, side == "max" ? high : std::nextafter(low, -kNoLimit));
  }
}

bool ShareAValue(const KeyValue& a, const KeyValue& b) {
  return std::visit(
      [&]<typename List>(const List& own) {
        const List* other = std::get_if<List>(&b);
        return other != nullptr &&
               std::ranges::find_first_of(own, *other) != own.end();
      },
      a);
}

bool ShareAValue(const Cut& a, const Cut& b) {
  return a.Keeps(b.lowest) || b.Keeps(a.lowest);
}

bool ShareAValue(const Cut& cut, const KeyValue& listed) {
  const auto* numbers = std::get_if<std::vector<double>>(&listed);
  return numbers != nullptr &&
         std::ranges::any_of(*numbers, [&](double x) { return cut.Keeps(x); });
}

bool ShareAValue(const KeyValue& listed, const Cut& cut) {
  return ShareAValue(cut, listed);
}

}  // namespace

std::map<std::string, Condition> ConditionsOfWhere(
    const std::map<std::string, KeyValue>& where) {
  std::map<std::string, Condition> conditions;
  // A column's own key sorts before those of its limits.
  for (const auto& [key, value] : where) {
    const size_t dot = key.rfind('.');
    const std::string side = dot == key.npos ? "" : key.substr(dot + 1);
    if (side != "min" && side != "max" && side != "above" && side != "below") {
      conditions.emplace(key, value);
      continue;
    }
    const std::string column = key.substr(0, dot);
    const auto require = [&](bool condition, const auto&... parts) {
      if (condition) return;
      Fail(Status::kInvalidArgument, "the cut on '", Shortened(column),
           "' in a 'where' ", parts...);
    };
    const auto* limit = std::get_if<std::vector<double>>(&value);
    require(limit != nullptr && limit->size() == 1, "takes one number as '",
            side, "'");
    Cut* cut = std::get_if<Cut>(
        &conditions.emplace(column, Cut{-kNoLimit, kNoLimit}).first->second);
    require(cut != nullptr, "cannot go with listed values");
    Narrow(side, limit->front(), *cut);
    require(cut->lowest <= cut->highest, "keeps no value");
  }
  return conditions;
}

bool Overlap(const Condition& a, const Condition& b) {
  return std::visit(
      [](const auto& x, const auto& y) { return ShareAValue(x, y); }, a, b);
}

std::vector<double> InBothPrecisions(const std::vector<double>& numbers) {
  std::vector<double> both = numbers;
  for (const double number : numbers) {
    if (number == std::trunc(number)) continue;
    const double single = static_cast<float>(number);
    if (single != number && single != std::trunc(single))
      both.push_back(single);
  }
  return both;
}

}  // namespace scorequant::design
