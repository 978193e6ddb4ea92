#include "io/number.h"

#include <array>
#include <cctype>
#include <cstdlib>

namespace scorequant::cli {

std::optional<double> ParseNumber(std::string_view text, bool decimal_comma) {
  if (!decimal_comma) {
    if (const auto value = ParsePlain<double>(text)) return value;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::array<char, 128> plain;
  if (text.empty() || text.size() + 2 > plain.size()) return std::nullopt;

  char* end = plain.data();
  bool has_mark = false;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    if (c == '.' || c == ',') {
      if ((c == ',') != decimal_comma) return std::nullopt;
      has_mark = true;
      c = '.';
    } else if (has_mark && (c == 'D' || c == 'd')) {
      c = 'e';
    } else if (has_mark && (c == '+' || c == '-') && i + 4 == text.size() &&
               std::isdigit(static_cast<unsigned char>(text[i - 1])) != 0) {
      *end++ = 'e';  // Fortran drops the letter before three digits.
    }
    *end++ = c;
  }
  *end = '\0';

  double value = 0;
  const auto [stop, problem] = std::from_chars(plain.data(), end, value);
  if (stop != end) return std::nullopt;
  // Out of range, from_chars does not say whether it is zero or infinity.
  return problem == std::errc() ? value : std::strtod(plain.data(), nullptr);
}

}  // namespace scorequant::cli
