#include "commands/demo_mixture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace scorequant::cli {
namespace {

constexpr int kSlots = 40;

// Equal slots on [-5, 5]. The end ones take what lies outside.
int SlotOf(double x) {
  return std::clamp(static_cast<int>((x + 5) / 10 * kSlots), 0, kSlots - 1);
}

}  // namespace

Events DrawEvents(int64_t count, std::mt19937_64& random) {
  std::discrete_distribution<int> pick(kDemoFractions.begin(),
                                       kDemoFractions.end());
  std::normal_distribution<double> normal;
  Events events;
  for (int64_t i = 0; i < count; ++i) {
    const int c = pick(random);
    events.classes.push_back(c);
    events.x.push_back(kDemoMeans[c] + kDemoWidths[c] * normal(random));
  }
  return events;
}

std::vector<double> ClassDensities(const Events& events) {
  std::vector<double> densities;
  for (const double x : events.x) {
    for (int c = 0; c < kDemoClasses; ++c) {
      const double z = (x - kDemoMeans[c]) / kDemoWidths[c];
      densities.push_back(std::exp(-z * z / 2) /
                          (kDemoWidths[c] * std::sqrt(2 * std::numbers::pi)));
    }
  }
  return densities;
}

std::vector<double> SlotPosteriors(const Events& training,
                                   const Events& events) {
  std::vector<ClassValues> counts(kSlots, {1, 1, 1});
  for (size_t i = 0; i < training.x.size(); ++i) {
    ++counts[SlotOf(training.x[i])][training.classes[i]];
  }
  std::vector<double> posteriors;
  for (const double x : events.x) {
    const ClassValues& slot = counts[SlotOf(x)];
    const double total = std::reduce(slot.begin(), slot.end());
    for (const double count : slot) posteriors.push_back(count / total);
  }
  return posteriors;
}

}  // namespace scorequant::cli
