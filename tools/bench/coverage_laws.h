// The laws from which the coverage study draws its samples.

#ifndef SCOREQUANT_TOOLS_BENCH_COVERAGE_LAWS_H_
#define SCOREQUANT_TOOLS_BENCH_COVERAGE_LAWS_H_

#include <cstdint>
#include <random>
#include <vector>

namespace scorequant::coverage {

using Engine = std::mt19937_64;

struct Events {
  int64_t size() const { return std::ssize(scores) / columns; }

  int columns = 1;
  std::vector<double> scores = {};
  std::vector<double> weights = {};  // Empty if all are 1.
  std::vector<int32_t> labels = {};
  std::vector<int32_t> rival_labels = {};  // For a comparison.
  std::vector<int64_t> classes = {};
};

// Appends one event.
using Law = void (*)(Engine&, Events&);

Events Draw(Law law, int64_t count, Engine& engine);

// The true score of a two-Gaussian mixture, with the label that a weak
// classifier's frozen rule of four bins gives it.
void WeakClassifier(Engine& engine, Events& events);

// The two scores of a three-Gaussian mixture, with the class.
void ThreeGaussians(Engine& engine, Events& events);

// Scores of mean zero.
template <int kColumns>
void Gaussian(Engine& engine, Events& events) {
  events.columns = kColumns;
  std::normal_distribution<double> normal;
  for (int j = 0; j < kColumns; ++j) events.scores.push_back(normal(engine));
}
void Logistic(Engine& engine, Events& events);
void MeanAndScale(Engine& engine, Events& events);
void Exponential(Engine& engine, Events& events);
void ChiSquare(Engine& engine, Events& events);
void Student(Engine& engine, Events& events);

}  // namespace scorequant::coverage

#endif  // SCOREQUANT_TOOLS_BENCH_COVERAGE_LAWS_H_
