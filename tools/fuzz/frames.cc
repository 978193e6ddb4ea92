// Any stream of columns gives whole frames that can be sent on, and then ends.

#include "io/frames.h"

#include <cstdint>
#include <cstdio>
#include <string>

#include "io/input.h"
#include "require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace cli = scorequant::cli;
  if (size == 0) return 0;
  std::string bytes(data, data + size);
  const cli::File stream(fmemopen(bytes.data(), size, "rb"), std::fclose);
  std::string sent;
  while (const auto frame = cli::ReadFrame(stream.get())) {
    sent += cli::BytesOf(*frame);
  }
  scorequant::fuzz::Require(bytes.starts_with(sent), "a frame loses nothing");
  return 0;
}
