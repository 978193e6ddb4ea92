#include "solvers/lloyd/active_sets.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "solvers/lloyd/assign_simd.h"

namespace scorequant {
namespace {

// A set has this many rows for each that moves in a step,
constexpr double kRowsPerMove = 27;
// and is between these fractions of its parent.
constexpr double kLeastFraction = 0.1;
constexpr double kLargestFraction = 0.4;
// A scan of fewer rows than this costs less than making the next rule.
constexpr double kLeastParentRows = 4096;
constexpr int kLongestPause = 7;
// A typical row's margin moves by about this many times the largest change in a
// bin's rule.
constexpr double kDriftFactor = 1.5;

}  // namespace

ActiveSets::ActiveSets(Context& context, const FloatRows& rows,
                       const WhitenedBasis& basis, int32_t* labels)
    : context_(context),
      typical_coordinate_(basis.typical_coordinate()),
      sets_(1),
      last_moved_(context.ranks().Total(rows.size())) {
  sets_[0].rows = &rows;
  sets_[0].labels = labels;
  sets_[0].total_rows = last_moved_;
}

bool ActiveSets::Holds(const Set& set, const AffineRule& rule) const {
  const double allowed =
      set.reach * std::sqrt(1.0 + rule.n_inputs()) / kDriftFactor;
  for (int b = 0; b < rule.n_bins(); ++b) {
    double drift = std::pow(rule.offsets[b] - set.rule.offsets[b], 2);
    for (int j = 0; j < rule.n_inputs(); ++j) {
      drift += std::pow(
          typical_coordinate_ * (rule.slopes(b, j) - set.rule.slopes(b, j)), 2);
    }
    if (drift > allowed * allowed) return false;
  }
  return true;
}

int64_t ActiveSets::Assign(const AffineRule& rule, WhitenedSums& bins,
                           bool may_narrow, double mean_distance) {
  const bool just_narrowed = depth_ > scanned_depth_;
  for (int depth = 0; depth < depth_; ++depth) {
    if (!Holds(sets_[depth + 1], rule)) Widen(depth);
  }
  // A set that is dropped unused was wasted, so the next one waits, ever
  // longer.
  if (just_narrowed) {
    pause_ =
        depth_ > scanned_depth_ ? 0 : std::min(2 * pause_ + 1, kLongestPause);
    paused_steps_ = pause_;
  }
  if (paused_steps_ > 0) {
    --paused_steps_;
    may_narrow = false;
  }
  const Set& set = sets_[depth_];
  const auto total = static_cast<double>(set.total_rows);
  const double fraction =
      kRowsPerMove * static_cast<double>(last_moved_) / total;
  const bool narrow =
      may_narrow && total >= kLeastParentRows && fraction < kLargestFraction;
  if (narrow) margins_.Reserve(set.rows->padded_size());

  PackedRule packed(rule);
  packed.leverage = static_cast<float>(
      1 / std::max(typical_coordinate_ * typical_coordinate_, 1e-30));

  // alpha - beta is about w^2 (1 / W_from + 1 / W_to), and W_to about 1 / K.
  for (int b = 0; mean_distance > 0 && b < bins.n_bins(); ++b) {
    const double inverse_weight =
        bins.weight(b) > 1e-30 ? 1 / bins.weight(b) : 0;
    packed.repulsion.push_back(
        static_cast<float>(mean_distance * (inverse_weight + bins.n_bins())));
  }
  const std::span<double> sums = bins.sums.values();
  const std::vector<double> changes = context_.SumOverRows(
      set.rows->size(), std::ssize(sums) + 1,
      [&](RowRange range, std::span<double> chunk) {
        chunk.back() = static_cast<double>(
            AssignRows(*set.rows, packed, range, set.labels,
                       narrow ? margins_.data() : nullptr, chunk.data()));
      },
      // Compact rows are scanned so fast that short chunks would be all
      // merging.
      set.rows->compact ? kChunkRows : FloatRows::kChunkRows);
  AddScaled(1, std::span(changes).first(sums.size()), sums);
  last_moved_ = static_cast<int64_t>(changes.back());
  scanned_depth_ = depth_;

  if (narrow && last_moved_ > 0)
    Narrow(rule, std::max(fraction, kLeastFraction));
  return last_moved_;
}

void ActiveSets::Narrow(const AffineRule& rule, double fraction) {
  const FloatRows& parent = *sets_[depth_].rows;
  // The quantile of the margins, from evenly spaced rows.
  std::vector<float> probes;
  for (int64_t i = 0; i < parent.size(); i += parent.size() / 512 + 1) {
    probes.push_back(margins_[i]);
  }
  probes = context_.ranks().Gather<float>(probes);
  std::erase_if(probes, [](float margin) { return std::isnan(margin); });
  if (probes.empty()) return;
  const auto quantile =
      probes.begin() + static_cast<int64_t>(fraction * std::ssize(probes));
  std::nth_element(probes.begin(), quantile, probes.end());

  const int32_t* parent_labels = sets_[depth_].labels;
  if (std::ssize(sets_) == ++depth_) sets_.emplace_back();
  Set& set = sets_[depth_];
  set.rule = rule;
  set.reach = *quantile;
  set.selection.Select(context_, parent, margins_.data(), *quantile,
                       parent_labels);
  set.rows = &set.selection.rows;
  set.labels = set.selection.labels.data();
  set.total_rows = context_.ranks().Total(set.rows->size());
}

void ActiveSets::Widen(int depth) {
  for (; depth_ > depth; --depth_) {
    sets_[depth_].selection.ReturnLabels(context_, sets_[depth_ - 1].labels);
  }
}

}  // namespace scorequant
