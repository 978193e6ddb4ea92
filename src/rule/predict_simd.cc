#include "rule/predict_simd.h"

#include <algorithm>
#include <cmath>

#include "base/simd_vectors.h"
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
using Tag = hn::CappedTag<double, kMostLanes<double>>;
using Vector = hn::Vec<Tag>;

// As many vectors of rows as the registers hold beside a group of bins.
constexpr int kVectors = HWY_TARGET <= HWY_AVX3 ? 4 : 2;
constexpr int kGroup = 4;

HWY_INLINE int Lanes() { return static_cast<int>(hn::Lanes(Tag())); }

// One rounding on every target: without FMA, Highway's MulAdd would take two.
HWY_INLINE Vector Fused(Vector a, Vector b, Vector c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  HWY_ALIGN double lanes[3][hn::MaxLanes(Tag())];
  hn::Store(a, Tag(), lanes[0]);
  hn::Store(b, Tag(), lanes[1]);
  hn::Store(c, Tag(), lanes[2]);
  for (int i = 0; i < Lanes(); ++i) {
    lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  }
  return hn::Load(Tag(), lanes[0]);
#endif
}

// `d` and the strides may be constants, which turns the loads into shuffles.
template <typename T>
HWY_INLINE void Transpose(const T* HWY_RESTRICT scores, int count, auto d,
                          auto row_stride, auto column_stride,
                          const double* HWY_RESTRICT anchor,
                          double* HWY_RESTRICT columns) {
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < d; ++j) {
      columns[j * kBlock + i] =
          scores[i * row_stride + j * column_stride] - anchor[j];
    }
  }
}

template <int kValue>
constexpr std::integral_constant<int, kValue> kConstant;

template <typename T>
void LoadColumns(Strided<const T> scores, const double* anchor,
                 double* columns) {
  const int count = static_cast<int>(scores.rows);
  const int d = static_cast<int>(scores.columns);
  const auto by_rows = [&](auto width, int j, auto row_stride) HWY_ATTR {
    Transpose(&scores(0, j), count, width, row_stride, kConstant<1>, anchor + j,
              columns + j * kBlock);
  };
  const auto packed = [&](auto width) HWY_ATTR {
    const bool is_packed =
        d == width && scores.row_stride == width && scores.column_stride == 1;
    if (is_packed) by_rows(width, 0, width);
    return is_packed;
  };
  if (packed(kConstant<2>) || packed(kConstant<3>) || packed(kConstant<4>) ||
      packed(kConstant<8>)) {
    return;
  }
  for (int j = 0; j < d; ++j) {
    if (scores.row_stride == 1) {
      by_rows(kConstant<1>, j, kConstant<1>);
    } else {
      by_rows(kConstant<1>, j, scores.row_stride);
    }
  }
}

template <typename T>
bool LoadBlock(Strided<const T> scores, const double* anchor, double limit,
               double* columns) {
  LoadColumns(scores, anchor, columns);
  const Tag tag;
  auto within = hn::Eq(hn::Zero(tag), hn::Zero(tag));
  for (int j = 0; j < scores.columns; ++j) {
    double* column = columns + j * kBlock;
    std::fill(column + scores.rows, column + kBlock, 0.0);
    for (int i = 0; i < kBlock; i += Lanes()) {
      within = hn::And(within, hn::Le(hn::Abs(hn::Load(tag, column + i)),
                                      hn::Set(tag, limit)));
    }
  }
  return hn::AllTrue(tag, within);
}

template <int kBins, bool kMargins>
HWY_INLINE void ScanGroup(const double* HWY_RESTRICT x, int d,
                          const double* HWY_RESTRICT slopes,
                          const double* HWY_RESTRICT offsets, auto& best,
                          auto& second, auto& winner, Vector& bin) {
  const Tag tag;
  SCOREQUANT_VECTORS(Vector, t, kBins * kVectors);
  for (int b = 0; b < kBins; ++b) {
    for (int v = 0; v < kVectors; ++v)
      t[b * kVectors + v] = hn::Set(tag, offsets[b]);
  }
  int j = 0;
  do {
    SCOREQUANT_VECTORS(Vector, column, kVectors);
    for (int v = 0; v < kVectors; ++v) {
      column[v] = hn::Load(tag, x + j * kBlock + v * Lanes());
    }
    for (int b = 0; b < kBins; ++b) {
      const Vector g = hn::Set(tag, slopes[b * d + j]);
      for (int v = 0; v < kVectors; ++v) {
        Vector& sum = t[b * kVectors + v];
        sum = Fused(g, column[v], sum);
      }
    }
  } while (++j < d);
  for (int b = 0; b < kBins; ++b) {
    for (int v = 0; v < kVectors; ++v) {
      const Vector term = t[b * kVectors + v];
      if (kMargins) second[v] = hn::Min(second[v], hn::Max(term, best[v]));
      winner[v] = hn::IfThenElse(hn::Lt(term, best[v]), bin, winner[v]);
      best[v] = hn::Min(term, best[v]);
    }
    bin = hn::Add(bin, hn::Set(tag, 1.0));
  }
}

template <bool kMargins>
void ScanRows(const AffineRule& rule, const double* columns, int count,
              int32_t* labels, double* best, double* margins, Ahead ahead) {
  const Tag tag;
  const int d = rule.n_inputs();
  const int n_bins = rule.n_bins();
  const double* slopes = rule.slopes.values().data();
  const double* offsets = rule.offsets.data();
  for (int i = 0; i < count; i += kVectors * Lanes()) {
    ahead.Fetch(i, kVectors * Lanes());
    SCOREQUANT_VECTORS(Vector, least, kVectors);
    SCOREQUANT_VECTORS(Vector, second, kVectors);
    SCOREQUANT_VECTORS(Vector, winner, kVectors);
    for (int v = 0; v < kVectors; ++v) {
      least[v] = second[v] = hn::Set(tag, kInfinity);
      winner[v] = hn::Zero(tag);
    }
    Vector next_bin = hn::Zero(tag);
    int b = 0;
    for (; b + kGroup <= n_bins; b += kGroup) {
      ScanGroup<kGroup, kMargins>(columns + i, d, slopes + b * d, offsets + b,
                                  least, second, winner, next_bin);
    }
    for (; b < n_bins; ++b) {
      ScanGroup<1, kMargins>(columns + i, d, slopes + b * d, offsets + b, least,
                             second, winner, next_bin);
    }
    const hn::Rebind<int32_t, Tag> label_tag;
    for (int v = 0; v < kVectors; ++v) {
      const int at = i + v * Lanes();
      hn::StoreU(hn::DemoteTo(label_tag, winner[v]), label_tag, labels + at);
      if (kMargins) {
        hn::StoreU(least[v], tag, best + at);
        hn::StoreU(hn::Sub(second[v], least[v]), tag, margins + at);
      }
    }
  }
}

bool LoadDoubles(Strided<const double> scores, const double* anchor,
                 double limit, double* columns) {
  return LoadBlock(scores, anchor, limit, columns);
}

bool LoadFloats(Strided<const float> scores, const double* anchor, double limit,
                double* columns) {
  return LoadBlock(scores, anchor, limit, columns);
}

void ScanBlock(const AffineRule& rule, const double* columns, int count,
               int32_t* labels, double* best, double* margins, Ahead ahead) {
  (margins != nullptr ? ScanRows<true> : ScanRows<false>)(rule, columns, count,
                                                          labels, best, margins,
                                                          ahead);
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
                   double limit, double* columns) {
  return HWY_DYNAMIC_DISPATCH(LoadDoubles)(scores, anchor, limit, columns);
}

bool LoadRuleBlock(Strided<const float> scores, const double* anchor,
                   double limit, double* columns) {
  return HWY_DYNAMIC_DISPATCH(LoadFloats)(scores, anchor, limit, columns);
}

void ScanRuleBlock(const AffineRule& rule, const double* columns, int count,
                   int32_t* labels, double* best, double* margins,
                   Ahead ahead) {
  HWY_DYNAMIC_DISPATCH(ScanBlock)
  (rule, columns, count, labels, best, margins, ahead);
}

std::string SimdTarget() { return HWY_DYNAMIC_DISPATCH(ActiveTarget)(); }

}  // namespace scorequant
#endif
