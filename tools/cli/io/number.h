// Numbers as programs write them.

#ifndef SCOREQUANT_TOOLS_CLI_IO_NUMBER_H_
#define SCOREQUANT_TOOLS_CLI_IO_NUMBER_H_

#include <charconv>
#include <optional>
#include <string_view>

namespace scorequant::cli {

// The whole of `text` as std::from_chars reads it, or nothing.
template <typename T>
std::optional<T> ParsePlain(std::string_view text) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data(), end, value);
  if (stop != end || problem != std::errc()) return std::nullopt;
  return value;
}

// Also reads a plus sign, Fortran's exponents (1.0D+00, 1.0-100) and, in place
// of the point, a decimal comma. The result may be infinite or NaN.
std::optional<double> ParseNumber(std::string_view text,
                                  bool decimal_comma = false);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_IO_NUMBER_H_
