#include "design/forecast.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "design/variation_noise.h"
#include "numerics/random.h"

namespace scorequant::design {
namespace {

// More samples than this share their halves, to bound the memory.
constexpr int kMostGroups = 8;

// Both biases fall as 1 / rows. So the templates' bias in the whole equals what
// a half has on top of it, and the search's is half of a half's.
constexpr double kTemplateCarry = 1;
constexpr double kSelectionCarry = 0.5;
// A search also finds the bins in which a variation's noise looks most like a
// real shape, and escapes shrinking. That matters where noise is most of the
// variation, and there it hardly falls with the rows.
constexpr double kShrinkingCarry = 1;

// Student's t over the normal quantile, at 97.5% and 7 degrees of freedom. With
// it, two errors found from 8 folds cover as two known errors would.
constexpr double kFewFolds = 2.365 / 1.960;
static_assert(kFolds == 8);

// `carry` times the mean of each column. Rows 2r and 2r + 1 are not
// independent, so the variance is that of their means.
Optimism MeanOf(const Matrix& draws, double carry) {
  const int pairs = draws.rows() / 2;
  Optimism optimism{std::vector<double>(draws.columns()),
                    std::vector<double>(draws.columns())};
  for (int i = 0; i < draws.columns() && pairs > 0; ++i) {
    double sum = 0;
    double squares = 0;
    for (int r = 0; r < pairs; ++r) {
      const double value = carry * (draws(2 * r, i) + draws(2 * r + 1, i)) / 2;
      sum += value;
      squares += value * value;
    }
    const double mean = sum / pairs;
    optimism.mean[i] = mean;
    optimism.variance[i] =
        std::max(0.0, squares / pairs - mean * mean) / std::max(pairs - 1, 1);
  }
  return optimism;
}

// The mean square weight in a bin of the group whose parts start at `first`.
double SquaredWeight(const FoldedCells& bins, int first, int bin) {
  double rows = 0;
  double squares = 0;
  for (int p = first; p < first + kFolds; ++p) {
    rows += bins.parts[p](bin, cuts::kFloorRows);
    squares += bins.parts[p](bin, cuts::kFloorVariance);
  }
  return rows > 0 ? squares / rows : 0;
}

// How a half differs from the whole, which is as the whole does from the truth.
Matrix NoiseOf(Matrix half, const Matrix& whole, const VariationNoise& varied) {
  AddScaled(-1, whole.values(), half.values());
  varied.Temper(half);
  return half;
}

// How much larger each figure is on the other half than on that which chose the
// bins. Then, for each, how much that gap grows once the variations are shrunk.
void SetGaps(const VariationNoise& varied, const Matrix& whole,
             const Matrix& own, std::span<double> gaps) {
  const Matrix noise = NoiseOf(own, whole, varied);
  for (const double sign : {-1.0, 1.0}) {
    Matrix half = whole;
    AddScaled(-sign, noise.values(), half.values());
    const auto [raw, shrunk] = varied.LogSigmas(std::move(half), 2);
    for (size_t i = 0; i < raw.size(); ++i) {
      gaps[i] += sign * raw[i];
      gaps[raw.size() + i] += sign * (shrunk[i] - raw[i]);
    }
  }
}

// From the halves' gaps to the whole's. What a search gains from noise adds to
// the information, so the carry applies to that and not to its logarithm.
Optimism Carried(const Matrix& gaps, double factor) {
  const Optimism seen = MeanOf(gaps, 1);
  const double carry = factor * kSelectionCarry;
  const double further = factor * kShrinkingCarry;
  const int q = gaps.columns() / 2;
  Optimism whole;
  for (int i = 0; i < q; ++i) {
    const double mean = std::log1p(carry * std::expm1(2 * seen.mean[i])) / 2 +
                        further * seen.mean[q + i];
    whole.mean.push_back(mean);
    // Those laws are only asymptotic, so they are trusted to a half.
    whole.variance.push_back(carry * carry * seen.variance[i] +
                             further * further * seen.variance[q + i] +
                             mean * mean / 4);
  }
  return whole;
}

}  // namespace

Matrix Stacked(const Matrix& above, const Matrix& below) {
  if (above.rows() == 0) return below;
  Matrix both(above.rows() + below.rows(), above.columns());
  std::ranges::copy(
      below.values(),
      std::ranges::copy(above.values(), both.values().begin()).out);
  return both;
}

int PartCount(int samples) { return std::min(samples, kMostGroups) * kFolds; }

int PartOf(int sample, int fold) {
  return sample % kMostGroups * kFolds + fold;
}

std::vector<bool> PartsOfHalf(int parts, uint64_t seed, int draw) {
  std::vector<bool> taken(parts);
  Random random(seed, draw / 2);
  for (int first = 0; first < parts; first += kFolds) {
    std::array<int, kFolds> folds{};
    std::iota(folds.begin(), folds.end(), 0);
    for (int f = 0; f < kFolds / 2; ++f) {
      std::swap(folds[f], folds[f + random.Below(kFolds - f)]);
    }
    for (int f = 0; f < kFolds / 2; ++f) {
      taken[first + folds[f + draw % 2 * kFolds / 2]] = true;
    }
  }
  return taken;
}

void Optimism::Add(const Optimism& other) {
  mean.resize(other.mean.size());
  variance.resize(other.variance.size());
  AddScaled(1, other.mean, mean);
  AddScaled(1, other.variance, variance);
}

Matrix FoldedCells::Half(uint64_t seed, int draw) const {
  Matrix half(parts.front().rows(), parts.front().columns());
  const std::vector<bool> taken =
      PartsOfHalf(static_cast<int>(parts.size()), seed, draw);
  for (size_t p = 0; p < parts.size(); ++p) {
    if (taken[p]) AddScaled(2, parts[p].values(), half.values());
  }
  return half;
}

Matrix FoldedCells::Whole() const {
  Matrix whole(parts.front().rows(), parts.front().columns());
  for (const Matrix& part : parts) AddScaled(1, part.values(), whole.values());
  return whole;
}

FoldedCells FoldedCells::Between(const cuts::Cuts& cuts) const {
  FoldedCells bins;
  bins.parts.reserve(parts.size());
  for (const Matrix& part : parts) {
    bins.parts.push_back(cuts::SumBetween(part, cuts));
  }
  return bins;
}

std::vector<Matrix> FoldedCells::Deviations() const {
  const double factor = std::sqrt(kFolds / (kFolds - 1.0));
  Matrix less_mean = Whole();
  for (double& sum : less_mean.values()) sum *= -factor / kFolds;
  std::vector<Matrix> deviations(kFolds, less_mean);
  for (size_t p = 0; p < parts.size(); ++p) {
    AddScaled(factor, parts[p].values(), deviations[p % kFolds].values());
  }
  return deviations;
}

// The whole, with its variations shrunk, stands for the truth.
TemplateNoise MeasureTemplateNoise(const cuts::Objective& objective,
                                   std::span<const int> variations,
                                   const FoldedCells& bins, uint64_t seed,
                                   int draws) {
  const Matrix whole = bins.Whole();
  const VariationNoise varied(objective, variations, whole, bins.Deviations());
  const std::vector<double> truth = objective.LogSigmas(varied.shrunk());
  const int q = static_cast<int>(truth.size());
  draws += draws % 2;
  Matrix drops(draws, q);
  Matrix fluctuations(draws, q);
  for (int draw = 0; draw < draws; ++draw) {
    Matrix other = NoiseOf(bins.Half(seed, draw), whole, varied);
    AddScaled(1, varied.shrunk().values(), other.values());
    const auto [raw, shrunk] = varied.LogSigmas(other, 1);
    for (int i = 0; i < q; ++i) {
      drops(draw, i) = truth[i] - raw[i];
      fluctuations(draw, i) = kFewFolds * (shrunk[i] - truth[i]);
    }
  }
  // Each half counts, and not just its difference from its complement. That is
  // the linear term alone, which vanishes where a noisy variation happens to
  // look harmless.
  const std::vector<double> centre = MeanOf(fluctuations, 1).mean;
  for (int draw = 0; draw < draws; ++draw) {
    AddScaled(-1, centre, fluctuations.row(draw));
  }
  return {MeanOf(drops, kTemplateCarry), std::move(fluctuations)};
}

std::vector<double> UnseenRowVariance(const cuts::Objective& objective,
                                      const FoldedCells& bins) {
  const Matrix whole = bins.Whole();
  const cuts::CovarianceRoot root = objective.Posterior(whole);
  const std::vector<double> logs = objective.LogSigmas(whole);
  std::vector<double> variances(logs.size());
  for (size_t i = 0; i < logs.size(); ++i) {
    std::vector<double> covariances = root.Column(objective.interest[i]);
    root.ApplyTransposed(covariances);
    std::vector<std::pair<double, int>> ranked;  // By their weight in the fit.
    for (int b = 0; b < whole.rows(); ++b) {
      const std::span<const double> bin = whole.row(b);
      ranked.emplace_back(
          std::abs(Dot(covariances, objective.Derivatives(bin)) *
                   objective.Weight(bin)),
          b);
    }
    std::ranges::sort(ranked, std::greater());
    for (int first = 0; first < std::ssize(bins.parts); first += kFolds) {
      for (int r = 0; r < whole.rows(); ++r) {
        const double square = SquaredWeight(bins, first, ranked[r].second);
        if (square <= 0) continue;
        // A row of weight w adds w + w^2 to n + V.
        Matrix more = whole;
        more(ranked[std::max(r - 1, 0)].second, cuts::kYield) +=
            std::sqrt(square) + square;
        variances[i] += std::pow(objective.LogSigmas(more)[i] - logs[i], 2);
        break;
      }
    }
  }
  return variances;
}

std::vector<Optimism> MeasureSelection(Context& context,
                                       const cuts::Objective& objective,
                                       std::span<const int> variations,
                                       const HalfSearch& search,
                                       const FoldedCells& others, uint64_t seed,
                                       int draws) {
  const int q = static_cast<int>(objective.interest.size());
  draws += draws % 2;
  const Matrix known = others.Whole();
  const std::vector<Matrix> known_deviations = others.Deviations();
  std::vector<Matrix> gaps(search.count, Matrix(draws, 2 * q));
  context.ForEach(draws, [&](int64_t task, int /*worker*/) {
    const auto draw = static_cast<int>(task);
    context.monitor().Progress("forecast", static_cast<double>(draw) / draws);
    const Matrix known_half = others.Half(seed, draw);
    search.run(draw, [&](int k, const FoldedCells& bins) {
      std::vector<Matrix> deviations = bins.Deviations();
      for (int f = 0; f < kFolds; ++f) {
        deviations[f] = Stacked(known_deviations[f], deviations[f]);
      }
      const Matrix whole = Stacked(known, bins.Whole());
      SetGaps({objective, variations, whole, deviations}, whole,
              Stacked(known_half, bins.Half(seed, draw)), gaps[k].row(draw));
    });
  });
  std::vector<Optimism> optimism;
  optimism.reserve(gaps.size());
  for (const Matrix& seen : gaps)
    optimism.push_back(Carried(seen, search.factor));
  return optimism;
}

std::vector<double> SpreadOfDifference(const Matrix& a, const Matrix& b) {
  std::vector<double> spreads(a.columns());
  for (int i = 0; i < a.columns(); ++i) {
    for (int r = 0; r < a.rows(); ++r) {
      const double difference = a(r, i) - (b.empty() ? 0 : b(r, i));
      spreads[i] += difference * difference;
    }
    spreads[i] = std::sqrt(spreads[i] / a.rows());
  }
  return spreads;
}

}  // namespace scorequant::design
