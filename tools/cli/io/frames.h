// Messages between the command and the Python package, each of which reads
// some file formats for the other. capi/python/libscorequant/_frames.py is the
// other end.

#ifndef SCOREQUANT_TOOLS_CLI_IO_FRAMES_H_
#define SCOREQUANT_TOOLS_CLI_IO_FRAMES_H_

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "io/strings.h"

namespace scorequant::cli {

// Sent as two 64-bit sizes in bytes, the texts, each ended by NUL, and the
// numbers. The first text says what the frame is.
struct Frame {
  Names texts;
  std::vector<double> numbers = {};
};

std::string BytesOf(const Frame& frame);

// Nothing if the stream ends first, or holds no frame.
std::optional<Frame> ReadFrame(std::FILE* stream);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_IO_FRAMES_H_
