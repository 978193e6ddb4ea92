#include "rule/predict.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "base/error.h"
#include "table/table.h"

namespace scorequant {
namespace {

template <typename T>
void CheckRow(const AffineRule& rule, Strided<const T> scores, int64_t i,
              const Description& description) {
  for (int j = 0; j < rule.n_inputs(); ++j) {
    const double score = scores(i, j);
    if (!std::isfinite(score)) FailOnScore(i, j, score, description);
  }
  for (int b = 0; b < rule.n_bins(); ++b) {
    double t = rule.offsets[b];
    for (int j = 0; j < rule.n_inputs(); ++j) {
      t = std::fma(rule.slopes(b, j), scores(i, j) - rule.anchor[j], t);
    }
    if (!std::isfinite(t)) {
      Fail(Status::kInvalidData, "row ", Row{i},
           ": the scores are so large that the rule's arithmetic overflows");
    }
  }
}

// Labels the blocks that single precision can, and calls settle(scanner, block)
// for the others.
template <typename T>
void LabelBlocks(Context& context, const AffineRule& rule,
                 Strided<const T> scores, int32_t first_label, int32_t* labels,
                 const auto& settle) {
  constexpr int kBlock = RuleScanner::kBlockRows;
  // With this many of a chunk's blocks in doubt, the filter does not pay.
  constexpr int kMostDoubts = 6;
  const RoughRule rough(rule);
  context.ForEachChunk(scores.rows, [&](RowRange rest, int) {
    RuleScanner scanner(rule);
    for (int doubts = 0;; ++doubts, rest.begin += kBlock) {
      if (doubts < kMostDoubts) {
        rest.begin = LabelRoughly(rough, scores, rest, first_label, labels);
      }
      if (rest.size() <= 0) return;
      settle(scanner,
             RowRange{rest.begin, std::min(rest.end, rest.begin + kBlock)});
    }
  });
}

double LargestMagnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values)
    largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace

// A term takes 2 d + 3 roundings at most, each of under 2^-23 of its parts in
// any rounding mode. The floor on those parts covers what underflow loses.
RoughRule::RoughRule(const AffineRule& rule)
    : anchor(rule.anchor.data()),
      slopes(rule.slopes.values().begin(), rule.slopes.values().end()),
      offsets(rule.offsets.begin(), rule.offsets.end()),
      doubt(0x1p-23F * static_cast<float>(rule.n_inputs() + 2)) {
  constexpr double kFloor = 0x1p-90;
  double size = LargestMagnitude(rule.offsets) + kFloor;
  for (int j = 0; j < rule.n_inputs(); ++j) {
    double largest = kFloor;
    for (int b = 0; b < rule.n_bins(); ++b) {
      largest = std::max(largest, std::abs(rule.slopes(b, j)));
    }
    weights.push_back(static_cast<float>(4 * largest));
    size += kFloor * largest;
  }
  constant = static_cast<float>(4 * size);
}

RuleScanner::RuleScanner(const AffineRule& rule)
    : rule_(rule),
      columns_(int64_t{kBlockRows} * rule.n_inputs()),
      safe_distance_((0x1p1023 - LargestMagnitude(rule.offsets)) /
                     rule.n_inputs() /
                     std::max(1.0, LargestMagnitude(rule.slopes.values()))) {}

template <typename T>
bool RuleScanner::Load(Strided<const T> scores, RowRange range) {
  count_ = static_cast<int>(range.size());
  ahead_ = Ahead(scores, range.end);
  return LoadRuleBlock(RowsOf(scores, range), rule_.anchor.data(),
                       safe_distance_, columns_.data());
}

void RuleScanner::Scan(int32_t* labels, double* best, double* margins) const {
  ScanRuleBlock(rule_, columns_.data(), count_, labels, best, margins, ahead_);
}

template <typename T>
void AffineRule::Predict(Context& context, Strided<const T> scores,
                         int32_t* labels, int32_t first_label,
                         const Description& description) const {
  const auto settle = [&](RuleScanner& scanner, RowRange block) {
    if (!scanner.Load(scores, block)) {
      for (int64_t i = block.begin; i < block.end; ++i) {
        CheckRow(*this, scores, i, description);
      }
    }
    std::array<int32_t, RuleScanner::kBlockRows> bins;
    scanner.Scan(bins.data());
    std::transform(bins.begin(), bins.begin() + block.size(),
                   labels + block.begin,
                   [first_label](int32_t bin) { return first_label + bin; });
  };
  LabelBlocks(context, *this, scores, first_label, labels, settle);
}

bool LabelFittedRows(Context& context, const AffineRule& rule,
                     Strided<const double> scores, int32_t* labels) {
  std::atomic<bool> tied = false;
  const auto settle = [&](RuleScanner& scanner, RowRange block) {
    std::array<int32_t, RuleScanner::kBlockRows> bins;
    std::array<double, RuleScanner::kBlockRows> best, margins;
    scanner.Load(scores, block);
    scanner.Scan(bins.data(), best.data(), margins.data());
    std::copy_n(bins.begin(), block.size(), labels + block.begin);
    if (!std::all_of(margins.begin(), margins.begin() + block.size(),
                     [](double margin) { return margin > 0; })) {
      tied = true;
    }
  };
  LabelBlocks(context, rule, scores, 0, labels, settle);
  return tied;
}

template bool RuleScanner::Load(Strided<const double>, RowRange);
template void AffineRule::Predict(Context&, Strided<const double>, int32_t*,
                                  int32_t, const Description&) const;
template void AffineRule::Predict(Context&, Strided<const float>, int32_t*,
                                  int32_t, const Description&) const;

}  // namespace scorequant
