#include "solvers/intervals/kmeans_1d.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <optional>
#include <random>

#include "base/error.h"
#include "numerics/matrix.h"

namespace scorequant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Line {
  Occupancy OccupancyOf(int64_t i) const {
    const double w = weights[i];
    if (!uncounted.empty() && uncounted[i]) return {0, 0, 0, w};
    return {1, w, w * w, w, w, w * w};
  }

  std::vector<double> values;
  std::vector<double> weights;  // Signed.
  std::vector<bool> uncounted = {};
  std::optional<Floors> floors = {};
};

Intervals SolveLine(const Line& line, int n_bins, int threads = 1) {
  Monitor monitor;
  Context context(threads, monitor);
  std::vector<double> weights = line.weights;
  for (double& weight : weights) weight = std::abs(weight);
  return BestIntervals(context, line.values, weights, n_bins,
                       line.floors ? &*line.floors : nullptr,
                       [&](std::span<const int32_t> rows, Occupancy* out) {
                         for (const int32_t i : rows)
                           *out++ = line.OccupancyOf(i);
                       });
}

// The scatter of every run of distinct values, from the sum over pairs, in
// which nothing cancels. Infinite for a run that breaks a floor.
class RunTable {
 public:
  explicit RunTable(const Line& line) {
    std::map<double, std::pair<double, Occupancy>> merged;
    for (int i = 0; i < std::ssize(line.values); ++i) {
      if (line.weights[i] == 0) continue;
      merged[line.values[i]].first += std::abs(line.weights[i]);
      merged[line.values[i]].second += line.OccupancyOf(i);
    }
    std::vector<std::pair<double, Occupancy>> atoms;
    for (const auto& [value, atom] : merged) {
      values_.push_back(value);
      atoms.push_back(atom);
    }
    scatter_ = Matrix(size() + 1, size() + 1);
    std::vector<long double> pairs(size());
    for (int last = 0; last < size(); ++last) {
      long double new_pairs = 0;
      long double weight = 0;
      Occupancy bin;
      for (int first = last; first >= 0; --first) {
        const long double gap = values_[last] - values_[first];
        new_pairs += gap * gap * atoms[first].first * atoms[last].first;
        pairs[first] += new_pairs;
        weight += atoms[first].first;
        bin += atoms[first].second;
        scatter_(first, last + 1) = !line.floors || line.floors->MetBy(bin)
                                        ? pairs[first] / weight
                                        : kInfinity;
      }
    }
  }

  int size() const { return static_cast<int>(values_.size()); }

  double ByEnumeration(int n_bins) const {
    double best = kInfinity;
    for (unsigned cuts = 0; cuts < 1U << (size() - 1); ++cuts) {
      if (std::popcount(cuts) != n_bins - 1) continue;
      double total = 0;
      for (int begin = 0, end = 1; end <= size(); ++end) {
        if (end == size() || (cuts >> (end - 1) & 1) != 0) {
          total += scatter_(std::exchange(begin, end), end);
        }
      }
      best = std::min(best, total);
    }
    return best;
  }

  double ByRecurrence(int n_bins) const {
    std::vector<double> best(size() + 1, kInfinity);
    best[0] = 0;
    for (int k = 0; k < n_bins; ++k) {
      for (int begin = size(); begin >= 0; --begin) {
        const double before = std::exchange(best[begin], kInfinity);
        const double* scatter = scatter_.row(begin).data();
        double* after = best.data();
        for (int end = size(); end > begin; --end) {
          if (before + scatter[end] < after[end]) {
            after[end] = before + scatter[end];
          }
        }
      }
    }
    return best.back();
  }

  // NaN unless the intervals cover each value once.
  double Of(const Intervals& intervals) const {
    double total = 0;
    int begin = 0;
    for (size_t b = 0; b < intervals.lowest.size(); ++b) {
      const auto last = std::ranges::find(values_, intervals.highest[b]);
      const int end = static_cast<int>(last - values_.begin()) + 1;
      if (end <= begin || end > size()) return kNoValue;
      if (values_[begin] != intervals.lowest[b]) return kNoValue;
      total += scatter_(std::exchange(begin, end), end);
    }
    return begin == size() ? total : kNoValue;
  }

 private:
  std::vector<double> values_;
  Matrix scatter_;
};

// Ties, grids, offsets, outliers and weights of many sizes, in turn.
Line RandomLine(int rows, int seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  Line line;
  for (int i = 0; i < rows; ++i) {
    const double z = normal(random);
    const double shapes[] = {z,
                             std::round(z * rows / 4),
                             static_cast<double>(i),
                             1e7 + z,
                             i == 1 ? -1e15 : z,
                             std::exp(6 * z),
                             1e9 * (i % 3) + 1e-3 * z};
    line.values.push_back(shapes[seed % 7]);
    const double u = normal(random);
    const double sizes[] = {1, std::exp(u), std::exp(15 * u),
                            i % 4 == 1 ? 0.0 : 2.0, 1 + std::abs(u)};
    line.weights.push_back(sizes[seed % 5]);
  }
  return line;
}

// Floors that ask each bin for up to its even share.
void AddRandomFloors(int n_bins, int seed, Line& line) {
  std::mt19937_64 random(seed);
  const auto share = [&] {
    return std::uniform_real_distribution<double>(0.1, 1)(random) / n_bins;
  };
  const bool has_signs = random() % 3 == 0;
  const bool has_group = random() % 3 == 0;
  Occupancy all;
  for (int i = 0; i < std::ssize(line.values); ++i) {
    if (has_signs && random() % 3 == 0) line.weights[i] *= -0.75;
    line.uncounted.push_back(has_group && random() % 2 == 0);
    if (line.weights[i] != 0) all += line.OccupancyOf(i);
  }
  Floors floors;
  if (random() % 2 == 0) floors.rows = std::ceil(all.rows * share());
  if (all.weight > 0 && random() % 3 == 0) floors.weight = all.weight * share();
  if (all.weight > 0 && random() % 2 == 0) {
    floors.effective_rows =
        all.weight * all.weight / all.squared_weight * share();
  }
  constexpr std::array kBackgroundRows = {0.0, 0.0, 0.0, 0.5, 1.0, 2.5};
  floors.background_rows = kBackgroundRows[random() % kBackgroundRows.size()];
  line.floors = floors;
}

std::optional<Error> ErrorOfSolving(const Line& line, int n_bins) {
  try {
    SolveLine(line, n_bins);
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

// Returns whether the problem has a solution.
bool ExpectOptimum(const Line& line, const RunTable& runs, int n_bins,
                   double best) {
  if (best == kInfinity) {
    const std::optional<Error> error = ErrorOfSolving(line, n_bins);
    EXPECT_TRUE(error && error->status() == Status::kInfeasible);
    return false;
  }
  const Intervals found = SolveLine(line, n_bins);
  EXPECT_EQ(std::ssize(found.lowest), n_bins);
  EXPECT_NEAR(runs.Of(found), best, 1e-11 * best);
  EXPECT_NEAR(found.scatter, best, 1e-11 * best);
  return true;
}

TEST(ScalarDp, AgreesWithEnumerationAtEveryNumberOfBins) {
  for (int seed = 0; seed < 700; ++seed) {
    const Line line = RandomLine(1 + seed % 11, seed);
    const RunTable runs(line);
    for (int n_bins = 1; n_bins <= runs.size(); ++n_bins) {
      SCOPED_TRACE(Text("seed ", seed, ", bins ", n_bins));
      ExpectOptimum(line, runs, n_bins, runs.ByEnumeration(n_bins));
    }
  }
}

TEST(ScalarDp, AgreesWithEnumerationUnderFloors) {
  int solved = 0;
  constexpr int kTables = 2000;
  for (int seed = 0; seed < kTables; ++seed) {
    SCOPED_TRACE(seed);
    Line line = RandomLine(2 + seed % 11, seed);
    const int n_bins = std::min(1 + seed % 4, RunTable(line).size());
    AddRandomFloors(n_bins, seed, line);
    const RunTable runs(line);
    solved += ExpectOptimum(line, runs, n_bins, runs.ByEnumeration(n_bins));
  }
  EXPECT_GT(solved, kTables / 4);
  EXPECT_LT(solved, kTables * 9 / 10);
}

TEST(ScalarDp, AgreesWithThePlainRecurrence) {
  for (int seed = 0; seed < 35; ++seed) {
    const Line line = RandomLine(400, seed);
    const RunTable runs(line);
    for (const int n_bins : {2, 7, 37, 150}) {
      SCOPED_TRACE(Text("seed ", seed, ", bins ", n_bins));
      ExpectOptimum(line, runs, n_bins, runs.ByRecurrence(n_bins));
    }
  }
}

TEST(ScalarDp, AgreesWithThePlainRecurrenceUnderFloors) {
  int binding = 0;
  for (int seed = 0; seed < 280; ++seed) {
    SCOPED_TRACE(seed);
    Line line = RandomLine(seed % 13 == 0 ? 1000 : 300, seed);
    const int n_bins = 2 + seed % 11;
    const double free_scatter = SolveLine(line, n_bins).scatter;
    AddRandomFloors(n_bins, seed, line);
    const RunTable runs(line);
    const double best = runs.ByRecurrence(n_bins);
    if (ExpectOptimum(line, runs, n_bins, best) && best > 1.01 * free_scatter) {
      ++binding;
    }
  }
  EXPECT_GT(binding, 50);
}

// Any mixture of the two nearest bin sizes ties, so no price singles out most
// numbers of bins.
TEST(ScalarDp, SplitsALargeGridEvenly) {
  constexpr int kRows = 40000;
  Line line;
  for (int i = 0; i < kRows; ++i) line.values.push_back(i * 7919 % kRows - 99);
  line.weights.assign(kRows, 1);
  const auto run = [](double n) { return n * (n * n - 1) / 12; };
  for (const int n_bins : {3, 31, 777, 25000}) {
    const int size = kRows / n_bins;
    const int longer = kRows % n_bins;
    const Intervals found = SolveLine(line, n_bins);
    EXPECT_EQ(std::ssize(found.lowest), n_bins);
    EXPECT_NEAR(found.scatter,
                longer * run(size + 1) + (n_bins - longer) * run(size),
                1e-12 * found.scatter);
  }
}

// One light negative row leaves a floor on rows as it is, but has it solved by
// other means.
TEST(ScalarDp, BothSolversOfFloorsAgreeOnALargeTable) {
  for (const int seed : {0, 5, 14}) {
    Line line = RandomLine(30000, seed);
    line.weights[0] = 1e-3;
    const double free_scatter = SolveLine(line, 9).scatter;
    line.floors = Floors{.rows = 2400};
    const double by_penalty = SolveLine(line, 9).scatter;
    line.weights[0] = -1e-3;
    EXPECT_NEAR(SolveLine(line, 9).scatter, by_penalty, 1e-11 * by_penalty);
    EXPECT_GT(by_penalty, 1.01 * free_scatter);
  }
}

TEST(ScalarDp, ThreadsChangeNothing) {
  const Line line = RandomLine(50000, 1);
  const Intervals alone = SolveLine(line, 12);
  const Intervals together = SolveLine(line, 12, 3);
  EXPECT_EQ(alone.lowest, together.lowest);
  EXPECT_EQ(alone.scatter, together.scatter);
}

TEST(ScalarDp, LightRowsAreSplitAsCarefullyAsHeavyOnes) {
  const Line line = {{-1e3, 0, 1, 2, 10, 11, 12},
                     {1, 1e-200, 1e-200, 1e-200, 1e-200, 1e-200, 1e-200}};
  EXPECT_THAT(SolveLine(line, 3).lowest, ElementsAre(-1e3, 0, 10));
  EXPECT_THAT(
      SolveLine(line, 3).means,
      testing::Pointwise(testing::DoubleNear(1e-12), {-1e3, 1.0, 11.0}));
}

TEST(ScalarDp, BothZerosAreOneValue) {
  const Line line = {{0.0, 1, -0.0, -1, 5}, {1, 1, 1, 1, 0}};
  EXPECT_THAT(SolveLine(line, 3).lowest, ElementsAre(-1, 0, 1));
  EXPECT_THAT(SolveLine(line, 4).lowest, ElementsAre(-1, 0, 1));
}

TEST(ScalarDp, NamesTheFloorThatCannotBeMet) {
  Line line = {{-3, -2, -1, 0, 1, 2, 3, 12}, {1, 1, 1, 1, 1, 1, 1, 4}};
  line.floors = Floors{.rows = 5};
  EXPECT_THAT(ErrorOfSolving(line, 2).value_or(Error({}, "")).what(),
              HasSubstr("min_bin_rows"));
}

TEST(ScalarDp, ACancelledWeightIsNotPositive) {
  const Line line = {{-9, -8, -7, 1, 2}, {0.1, 0.2, -0.3, 1, 1}, {}, Floors{}};
  EXPECT_THAT(SolveLine(line, 2).lowest, ElementsAre(-9, -7));
}

}  // namespace
}  // namespace scorequant
