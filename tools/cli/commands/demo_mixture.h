// The demonstration's model: three Gaussians whose fractions are to be
// measured.

#ifndef SCOREQUANT_TOOLS_CLI_COMMANDS_DEMO_MIXTURE_H_
#define SCOREQUANT_TOOLS_CLI_COMMANDS_DEMO_MIXTURE_H_

#include <array>
#include <cstdint>
#include <random>
#include <vector>

namespace scorequant::cli {

inline constexpr int kDemoClasses = 3;
using ClassValues = std::array<double, kDemoClasses>;
inline constexpr ClassValues kDemoFractions = {0.5, 0.3, 0.2};
inline constexpr ClassValues kDemoMeans = {-1.6, 0, 1.9};
inline constexpr ClassValues kDemoWidths = {0.8, 0.6, 0.9};

struct Events {
  std::vector<double> x;
  std::vector<int64_t> classes;
};

Events DrawEvents(int64_t count, std::mt19937_64& random);

// Each event's density under each class, by row.
std::vector<double> ClassDensities(const Events& events);

// The posteriors, by row, of a classifier that counts the classes of its
// training events in 40 slots of x.
std::vector<double> SlotPosteriors(const Events& training,
                                   const Events& events);

}  // namespace scorequant::cli

#endif  // SCOREQUANT_TOOLS_CLI_COMMANDS_DEMO_MIXTURE_H_
