// What a `where` asks of each column: listed values, or a cut.

#ifndef SCOREQUANT_DESIGN_WHERE_H_
#define SCOREQUANT_DESIGN_WHERE_H_

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "design/analysis.h"

namespace scorequant::design {

// Both ends are inside.
struct Cut {
  bool operator==(const Cut&) const = default;
  bool Keeps(double value) const { return lowest <= value && value <= highest; }

  double lowest;
  double highest;
};

using Condition = std::variant<KeyValue, Cut>;

// By column. A key that ends in .min, .max, .above or .below is a limit of a
// cut. Fails on a cut that keeps nothing.
std::map<std::string, Condition> ConditionsOfWhere(
    const std::map<std::string, KeyValue>& where);

// Whether some value meets both.
bool Overlap(const Condition& a, const Condition& b);

// The listed numbers, and what single precision makes of their fractions.
std::vector<double> InBothPrecisions(const std::vector<double>& numbers);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_WHERE_H_
