// How a fuzz target reports a broken promise.

#ifndef SCOREQUANT_TOOLS_FUZZ_REQUIRE_H_
#define SCOREQUANT_TOOLS_FUZZ_REQUIRE_H_

#include <cstdio>
#include <cstdlib>

namespace scorequant::fuzz {

// libFuzzer saves the input that ends the process.
inline void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

}  // namespace scorequant::fuzz

#endif  // SCOREQUANT_TOOLS_FUZZ_REQUIRE_H_
