// A valid call of every export that returns a status.

#ifndef SCOREQUANT_TESTS_HARDENING_CALLS_H_
#define SCOREQUANT_TESTS_HARDENING_CALLS_H_

#include <functional>
#include <string>
#include <vector>

#include "hardening/fixtures.h"

namespace scorequant::test {

struct ApiCall {
  static constexpr int kAsIs = -1;

  std::string name;
  // Positions of the pointer arguments, from 0 and without `error`.
  std::vector<int> required;
  std::vector<int> optional;
  // Passes NULL at that position.
  std::function<int32_t(int null_position, sq_error* error)> invoke;
};

// The calls come in the same order every time, and refer to both arguments.
std::vector<ApiCall> EveryCall(const Inputs& in, Outputs& out);

// Outputs::Contents after the call at `position`, which must succeed.
std::string OutcomeOf(const Inputs& in, size_t position);

size_t CallCount();

}  // namespace scorequant::test

#endif  // SCOREQUANT_TESTS_HARDENING_CALLS_H_
