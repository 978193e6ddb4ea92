// Finding what the user means by a name.

#ifndef SCOREQUANT_TOOLS_CLI_DATA_NAMES_H_
#define SCOREQUANT_TOOLS_CLI_DATA_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

#include "io/text.h"

namespace scorequant::cli {

// The position of `wanted`, or else of the only name that differs from it in
// letter case alone.
std::optional<int> MatchName(std::string_view wanted, const Names& names);

// "signal" for "p_signal" and "score_signal".
std::string Stem(std::string_view name);

// As MatchName, and failing that by stems.
std::optional<int> MatchStem(std::string_view wanted, const Names& names);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_DATA_NAMES_H_
