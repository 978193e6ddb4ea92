#include "rule/predict_simd.h"

#include <algorithm>
#include <cmath>

#include "rule/predict.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rule/predict_simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scorequant::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr int kBlock = RuleScanner::kBlockRows;
using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
constexpr int kLanes = hn::MaxLanes(Tag());

// Independent sums in flight, to hide the latency of the multiply-add.
constexpr int kVectors = 4;

// One rounding on every target: without FMA, Highway's MulAdd would take two.
HWY_INLINE Vector Fused(Vector a, Vector b, Vector c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  HWY_ALIGN double lanes[3][kLanes];
  hn::Store(a, Tag(), lanes[0]);
  hn::Store(b, Tag(), lanes[1]);
  hn::Store(c, Tag(), lanes[2]);
  for (int i = 0; i < kLanes; ++i) {
    lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  }
  return hn::Load(Tag(), lanes[0]);
#endif
}

template <typename T, typename Stride>
HWY_INLINE void LoadColumn(const T* HWY_RESTRICT scores, Stride stride,
                           int count, double anchor,
                           double* HWY_RESTRICT column) {
  for (int i = 0; i < count; ++i) column[i] = scores[i * stride] - anchor;
}

template <typename T>
bool LoadBlock(Strided<const T> scores, const double* anchor, double* columns) {
  const Tag tag;
  const int count = static_cast<int>(scores.rows);
  auto finite = hn::Eq(hn::Zero(tag), hn::Zero(tag));
  for (int j = 0; j < scores.columns; ++j) {
    const T* first = &scores(0, j);
    double* column = columns + j * kBlock;
    // Small constant strides become shuffles.
    switch (scores.row_stride) {
      case 1:
        LoadColumn(first, std::integral_constant<int, 1>(), count, anchor[j],
                   column);
        break;
      case 2:
        LoadColumn(first, std::integral_constant<int, 2>(), count, anchor[j],
                   column);
        break;
      case 3:
        LoadColumn(first, std::integral_constant<int, 3>(), count, anchor[j],
                   column);
        break;
      default:
        LoadColumn(first, scores.row_stride, count, anchor[j], column);
    }
    std::fill(column + count, column + kBlock, 0.0);
    for (int i = 0; i < kBlock; i += kLanes) {
      finite = hn::And(finite, hn::IsFinite(hn::Load(tag, column + i)));
    }
  }
  return hn::AllTrue(tag, finite);
}

template <bool kMargins>
void ScanRows(const AffineRule& rule, const double* columns, int count,
              int32_t* labels, double* best_out, double* margins) {
  const Tag tag;
  const int d = rule.columns();
  for (int i = 0; i < count; i += kVectors * kLanes) {
    Vector best[kVectors];
    Vector second[kVectors];
    Vector bin[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      best[v] = second[v] = hn::Set(tag, kInfinity);
      bin[v] = hn::Zero(tag);
    }
    const double* slope = rule.slopes.values().data();
    for (int b = 0; b < rule.n_bins(); ++b, slope += d) {
      Vector t[kVectors];
      for (Vector& sum : t) sum = hn::Set(tag, rule.offsets[b]);
      for (int j = 0; j < d; ++j) {
        const Vector g = hn::Set(tag, slope[j]);
        const double* x = columns + j * kBlock + i;
        for (int v = 0; v < kVectors; ++v) {
          t[v] = Fused(g, hn::Load(tag, x + v * kLanes), t[v]);
        }
      }
      const Vector index = hn::Set(tag, b);
      for (int v = 0; v < kVectors; ++v) {
        if (kMargins) second[v] = hn::Min(second[v], hn::Max(t[v], best[v]));
        const auto wins = hn::Lt(t[v], best[v]);
        bin[v] = hn::IfThenElse(wins, index, bin[v]);
        best[v] = hn::IfThenElse(wins, t[v], best[v]);
      }
    }
    const hn::Rebind<int32_t, Tag> label_tag;
    for (int v = 0; v < kVectors; ++v) {
      const int at = i + v * kLanes;
      hn::StoreU(hn::DemoteTo(label_tag, bin[v]), label_tag, labels + at);
      if (kMargins) {
        hn::StoreU(best[v], tag, best_out + at);
        hn::StoreU(hn::Sub(second[v], best[v]), tag, margins + at);
      }
    }
  }
}

bool LoadDoubles(Strided<const double> scores, const double* anchor,
                 double* columns) {
  return LoadBlock(scores, anchor, columns);
}

bool LoadFloats(Strided<const float> scores, const double* anchor,
                double* columns) {
  return LoadBlock(scores, anchor, columns);
}

void ScanBlock(const AffineRule& rule, const double* columns, int count,
               int32_t* labels, double* best, double* margins) {
  (margins != nullptr ? ScanRows<true> : ScanRows<false>)(rule, columns, count,
                                                          labels, best,
                                                          margins);
}

const char* ActiveTarget() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace scorequant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scorequant {

HWY_EXPORT(LoadDoubles);
HWY_EXPORT(LoadFloats);
HWY_EXPORT(ScanBlock);
HWY_EXPORT(ActiveTarget);

bool LoadRuleBlock(Strided<const double> scores, const double* anchor,
                   double* columns) {
  return HWY_DYNAMIC_DISPATCH(LoadDoubles)(scores, anchor, columns);
}

bool LoadRuleBlock(Strided<const float> scores, const double* anchor,
                   double* columns) {
  return HWY_DYNAMIC_DISPATCH(LoadFloats)(scores, anchor, columns);
}

void ScanRuleBlock(const AffineRule& rule, const double* columns, int count,
                   int32_t* labels, double* best, double* margins) {
  HWY_DYNAMIC_DISPATCH(ScanBlock)(rule, columns, count, labels, best, margins);
}

std::string SimdTarget() { return HWY_DYNAMIC_DISPATCH(ActiveTarget)(); }

}  // namespace scorequant
#endif
