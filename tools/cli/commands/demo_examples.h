// The files that the manual's examples read.

#ifndef SCOREQUANT_TOOLS_CLI_COMMANDS_DEMO_EXAMPLES_H_
#define SCOREQUANT_TOOLS_CLI_COMMANDS_DEMO_EXAMPLES_H_

#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <random>
#include <string>

namespace scorequant::cli {

// The standard library's distributions differ between its implementations, and
// the manual shows what these numbers give.
class PortableDraws {
 public:
  explicit PortableDraws(uint64_t seed) : bits_(seed) {}

  double Uniform() {
    return (static_cast<double>(bits_() >> 12) + 0.5) / 0x1p52;
  }

  double Exponential() { return -std::log(Uniform()); }

  // Box and Muller's transform.
  double Normal() {
    const double radius = std::sqrt(2 * Exponential());
    return radius * std::cos(2 * std::numbers::pi * Uniform());
  }

 private:
  std::mt19937_64 bits_;
};

inline double FiveDecimals(double value) {
  return std::round(value * 1e5) / 1e5;
}

// Each file's text, by name.
using ExampleFiles = std::map<std::string, std::string>;

// A search with one classifier, in one region or in three.
ExampleFiles SearchExample(uint64_t seed);

// Two coefficients of an effective theory, with joint scores.
ExampleFiles EftExample(uint64_t seed);

// The outputs of a classifier for two signals and two backgrounds.
ExampleFiles MulticlassExample(uint64_t seed);

// The scores and the posteriors of a mixture of three Gaussians.
ExampleFiles MixtureExample(uint64_t seed);

// The calibrated posteriors of a small signal and its background.
ExampleFiles TwoClassExample(uint64_t seed);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_COMMANDS_DEMO_EXAMPLES_H_
