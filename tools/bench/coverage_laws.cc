#include "coverage_laws.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scorequant::coverage {
namespace {

struct Component {
  // Without the factor that all normal densities share.
  double Density(double x) const {
    const double z = (x - mean) / width;
    return std::exp(-0.5 * z * z) / width;
  }

  double fraction;
  double mean;
  double width;
};

// Appends the scores of the fractions, the last being dependent. Returns x.
template <size_t kCount>
double DrawMixture(const std::array<Component, kCount>& parts, Engine& engine,
                   Events& events) {
  double left = std::uniform_real_distribution<double>()(engine);
  size_t own = 0;
  while (own + 1 < kCount && (left -= parts[own].fraction) >= 0) ++own;
  const double x =
      std::normal_distribution(parts[own].mean, parts[own].width)(engine);
  double mixture = 0;
  for (const Component& part : parts)
    mixture += part.fraction * part.Density(x);
  for (size_t j = 0; j + 1 < kCount; ++j) {
    events.scores.push_back((parts[j].Density(x) - parts.back().Density(x)) /
                            mixture);
  }
  events.columns = kCount - 1;
  events.classes.push_back(static_cast<int64_t>(own));
  return x;
}

}  // namespace

Events Draw(Law law, int64_t count, Engine& engine) {
  Events events;
  for (int64_t i = 0; i < count; ++i) law(engine, events);
  return events;
}

void WeakClassifier(Engine& engine, Events& events) {
  const double x =
      DrawMixture<2>({{{0.3, 1, 0.5}, {0.7, 0, 1.5}}}, engine, events);
  const double ratio = std::exp(-0.008848930935422624 + 1.1933513414573993 * x -
                                0.6166622890616903 * x * x);
  constexpr std::array kCuts = {-1.0132862615088736, -0.40744644318255874,
                                0.19693796171943942};
  events.labels.push_back(static_cast<int32_t>(
      std::ranges::lower_bound(kCuts, (ratio - 1) / (0.3 * ratio + 0.7)) -
      kCuts.begin()));
}

void ThreeGaussians(Engine& engine, Events& events) {
  DrawMixture<3>({{{0.5, -1.6, 0.8}, {0.3, 0, 0.6}, {0.2, 1.9, 0.9}}}, engine,
                 events);
}

// The location score of a logistic law, tanh(x / 2), is uniform.
void Logistic(Engine& engine, Events& events) {
  events.scores.push_back(std::uniform_real_distribution(-1.0, 1.0)(engine));
}

void MeanAndScale(Engine& engine, Events& events) {
  const double x = std::normal_distribution<double>()(engine);
  events.columns = 2;
  events.scores.insert(events.scores.end(), {x, x * x - 1});
}

void Exponential(Engine& engine, Events& events) {
  events.scores.push_back(std::exponential_distribution<double>()(engine) - 1);
}

void ChiSquare(Engine& engine, Events& events) {
  events.scores.push_back(std::chi_squared_distribution(1.0)(engine) - 1);
}

void Student(Engine& engine, Events& events) {
  events.scores.push_back(std::student_t_distribution(5.0)(engine));
}

}  // namespace scorequant::coverage
