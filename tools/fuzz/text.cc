// Any text is read as a table or refused, with and without the user's hints.

#include <cstdint>
#include <string_view>

#include "read_table.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  scorequant::fuzz::ReadTable(bytes, {});
  // The length picks the hints, so that an input stays a plain table.
  scorequant::cli::TextHints hints;
  if (size % 5 < 4) hints.separator = ",;\t "[size % 5];
  if (size % 7 < 3) hints.header_line = size % 7;
  hints.decimal_comma = size % 3 == 0 && hints.separator != ',';
  scorequant::fuzz::ReadTable(bytes, hints);
  return 0;
}
