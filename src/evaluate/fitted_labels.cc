#include "evaluate/fitted_labels.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "information/whitened_bins.h"
#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

// Labels count as fitted if the bins' chances multiply to less than the first.
// None is below the second, so that one near tie cannot decide.
constexpr double kFittedChance = 5e-4;
constexpr double kLeastChanceOfBin = 0.1;
// Above a fit's default tolerance, and above rounding.
constexpr double kLeastGain = 1e-9;

void KeepLarger(std::span<const double> values, std::span<double> largest) {
  for (size_t b = 0; b < values.size(); ++b) {
    largest[b] = std::max(largest[b], values[b]);
  }
}

}  // namespace

void Margins::Merge(const Margins& other) {
  if (metrics.empty()) {
    metrics = other.metrics;
    return;
  }
  for (size_t m = 0; m < other.metrics.size(); ++m) {
    metrics[m].unstable |= other.metrics[m].unstable;
    AddScaled(1, other.metrics[m].noise, metrics[m].noise);
    KeepLarger(other.metrics[m].nearness, metrics[m].nearness);
  }
}

FittedLabelsTest::FittedLabelsTest(const ScoreSums& sums)
    : bin_weights_(sums.bins.weights),
      scaling_(sums.bins.scaling),
      anchor_(sums.bins.columns()) {
  const BinSums& bins = sums.bins;
  // A fit leaves no bin empty, and does not place bins by signed weights.
  if (bins.n_bins() == 1 || std::ranges::min(bins.counts) == 0 ||
      sums.row_counts.negative_rows > 0)
    return;
  const WhitenedBins whitened = WhitenBins(bins, sums.criterion);
  const int rank = whitened.whitening.rank();
  if (rank == 0) return;

  Matrix offsets = bins.Means();
  const double total = std::reduce(bin_weights_.begin(), bin_weights_.end());
  for (int b = 0; b < bins.n_bins(); ++b)
    AddScaled(bin_weights_[b] / total, offsets.row(b), anchor_);
  for (int b = 0; b < bins.n_bins(); ++b)
    AddScaled(-1, anchor_, offsets.row(b));

  for (const CriterionKind kind : {CriterionKind::kD, CriterionKind::kTrace}) {
    const std::optional<Metric> metric = Metric::Of({kind}, whitened.lost);
    if (!metric) continue;
    Matrix map =
        Product(metric->Root(), Transpose(whitened.whitening.transform));
    Matrix means = Product(offsets, Transpose(map));
    geometries_.push_back({*metric, std::move(map), std::move(means)});
    if (rank == 1) break;  // There is only one metric.
  }
}

bool FittedLabelsTest::Stays(const Geometry& geometry,
                             std::span<const double> z, int bin, double w,
                             double squared_weight, double& noise,
                             double& nearness) const {
  const auto distance = [&](int b) {
    return geometry.metric.SquaredDistance(z, geometry.means.row(b));
  };
  // A row that is all of its bin cannot leave it.
  if (bin_weights_[bin] - w <= kRankTolerance * bin_weights_[bin]) return true;
  const double own = distance(bin);
  int rival = bin;
  double least_cost = kInfinity;
  for (int b = 0; b < geometry.means.rows(); ++b) {
    if (b == bin) continue;
    const double other = distance(b);
    if (other < own) return false;
    if (const double cost = JoiningWeight(w, bin_weights_[b]) * other;
        cost < least_cost) {
      least_cost = cost;
      rival = b;
    }
  }
  const double gain = geometry.metric.Gain(
      z, geometry.means.row(bin), geometry.means.row(rival),
      LeavingWeight(w, bin_weights_[bin]),
      JoiningWeight(w, bin_weights_[rival]));
  if (gain > kLeastGain) return false;
  const double margin = gain / w;
  noise += squared_weight * own;
  nearness = std::max(nearness, own / (margin * margin));
  return true;
}

Margins::InMetric FittedLabelsTest::SumIn(const Geometry& geometry,
                                          Context& context, const Table& table,
                                          const Labels& labels) const {
  const bool copies = table.description().weight_kind == WeightKind::kFrequency;
  std::atomic<bool> unstable = false;
  std::mutex mutex;
  Margins::InMetric found;
  found.nearness.resize(labels.n_bins());
  const auto add = [&](RowRange range, std::span<double> noise) {
    if (unstable) return;
    std::vector<double> shifted(table.columns());
    std::vector<double> z(geometry.map.rows());
    std::vector<double> nearness(labels.n_bins());
    for (int64_t i = range.begin; i < range.end; ++i) {
      if (table.weight(i) == 0) continue;
      for (int j = 0; j < table.columns(); ++j)
        shifted[j] = table.row(i)[j] * scaling_.columns[j] - anchor_[j];
      for (int k = 0; k < std::ssize(z); ++k)
        z[k] = Dot(geometry.map.row(k), shifted);
      const int bin = labels[i];
      const double w = table.weight(i) * scaling_.weight;
      if (!Stays(geometry, z, bin, w, w * (copies ? scaling_.weight : w),
                 noise[bin], nearness[bin])) {
        unstable = true;
        return;
      }
    }
    const std::lock_guard lock(mutex);
    KeepLarger(nearness, found.nearness);
  };
  found.noise = context.SumOverRows(table.rows(), labels.n_bins(), add);
  found.unstable = context.ranks().Total(unstable ? 1 : 0) > 0;
  context.ranks().Max(found.nearness);
  return found;
}

Margins FittedLabelsTest::Sum(Context& context, const Table& table,
                              const Labels& labels) const {
  Margins margins;
  for (const Geometry& geometry : geometries_)
    margins.metrics.push_back(SumIn(geometry, context, table, labels));
  return margins;
}

// A mean has the variance v = noise / (W^2 rank) along each direction, which
// gives a margin of squared distances the variance 4 r^2 v.
bool FittedLabelsTest::Recognises(const Margins& margins) const {
  return std::ranges::any_of(margins.metrics, [&](const auto& found) {
    if (found.unstable) return false;
    const int rank = geometries_.front().map.rows();
    double chance = 1;
    for (size_t b = 0; b < bin_weights_.size(); ++b) {
      const double reach =
          2 * std::sqrt(found.nearness[b] * found.noise[b] / rank) /
          bin_weights_[b];
      if (reach > 1) chance *= std::max(1 / reach, kLeastChanceOfBin);
    }
    return chance < kFittedChance;
  });
}

}  // namespace scorequant
