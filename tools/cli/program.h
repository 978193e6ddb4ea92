// The scorequant command.

#ifndef SCOREQUANT_TOOLS_CLI_PROGRAM_H_
#define SCOREQUANT_TOOLS_CLI_PROGRAM_H_

#include "ranks.h"

namespace scorequant::cli {

// Returns the exit status: 0 done, 1 refused or failed, 2 wrong usage. With
// several ranks, all get the same status and rank 0 alone prints and writes.
int RunProgram(int argc, const char* const* argv, const Ranks& ranks = {});

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_PROGRAM_H_
