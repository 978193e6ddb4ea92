#include "rule/predict_simd.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/simd_vectors.h"
#include "numerics/dimension.h"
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
using FloatTag = hn::CappedTag<float, kMostLanes<float>>;
using Floats = hn::Vec<FloatTag>;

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

HWY_INLINE Floats Fused(Floats a, Floats b, Floats c) {
  return hn::MulAdd(a, b, c);
}

// `d` and the strides may be constants, which turns the loads into shuffles.
template <typename T>
HWY_INLINE void Transpose(const T* HWY_RESTRICT scores, int count, auto d,
                          auto row_stride, auto column_stride,
                          const double* HWY_RESTRICT anchor,
                          auto* HWY_RESTRICT columns) {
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
HWY_INLINE void LoadColumns(Strided<const T> scores, const double* anchor,
                            auto* columns) {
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
  int j = 0;
  for (; scores.column_stride == 1 && j + 4 <= d; j += 4) {
    by_rows(kConstant<4>, j, scores.row_stride);
  }
  for (; j < d; ++j) {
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

// For kCount vectors of rows, in either precision.
template <int kBins, int kCount, bool kMargins, typename D,
          typename T = hn::TFromD<D>>
HWY_INLINE void ScanGroup(D tag, const T* HWY_RESTRICT x, auto d,
                          const T* HWY_RESTRICT slopes,
                          const T* HWY_RESTRICT offsets, auto& best,
                          auto& second, auto& winner, hn::Vec<D>& bin) {
  using V = hn::Vec<D>;
  SCOREQUANT_VECTORS(V, t, kBins * kCount);
  for (int b = 0; b < kBins; ++b) {
    for (int v = 0; v < kCount; ++v)
      t[b * kCount + v] = hn::Set(tag, offsets[b]);
  }
  int j = 0;
  do {
    SCOREQUANT_VECTORS(V, column, kCount);
    for (int v = 0; v < kCount; ++v) {
      column[v] = hn::Load(tag, x + j * kBlock + v * hn::Lanes(tag));
    }
    for (int b = 0; b < kBins; ++b) {
      const V g = hn::Set(tag, slopes[b * d + j]);
      for (int v = 0; v < kCount; ++v) {
        V& sum = t[b * kCount + v];
        sum = Fused(g, column[v], sum);
      }
    }
  } while (++j < d);
  for (int b = 0; b < kBins; ++b) {
    for (int v = 0; v < kCount; ++v) {
      const V term = t[b * kCount + v];
      if (kMargins) second[v] = hn::Min(second[v], hn::Max(term, best[v]));
      winner[v] = hn::IfThenElse(hn::Lt(term, best[v]), bin, winner[v]);
      best[v] = hn::Min(term, best[v]);
    }
    bin = hn::Add(bin, hn::Set(tag, 1));
  }
}

template <int kCount, bool kMargins, typename D, typename T = hn::TFromD<D>>
HWY_INLINE void ScanBins(D tag, const T* x, auto d, int n_bins, const T* slopes,
                         const T* offsets, auto& best, auto& second,
                         auto& winner) {
  for (int v = 0; v < kCount; ++v) {
    best[v] = second[v] = hn::Set(tag, std::numeric_limits<T>::infinity());
    winner[v] = hn::Zero(tag);
  }
  auto next_bin = hn::Zero(tag);
  int b = 0;
  for (; b + kGroup <= n_bins; b += kGroup) {
    ScanGroup<kGroup, kCount, kMargins>(tag, x, d, slopes + b * d, offsets + b,
                                        best, second, winner, next_bin);
  }
  for (; b < n_bins; ++b) {
    ScanGroup<1, kCount, kMargins>(tag, x, d, slopes + b * d, offsets + b, best,
                                   second, winner, next_bin);
  }
}

template <bool kMargins>
void ScanRows(const AffineRule& rule, const double* columns, int count,
              int32_t* labels, double* best, double* margins, Ahead ahead) {
  const Tag tag;
  for (int i = 0; i < count; i += kVectors * Lanes()) {
    ahead.Fetch(i, kVectors * Lanes());
    SCOREQUANT_VECTORS(Vector, least, kVectors);
    SCOREQUANT_VECTORS(Vector, second, kVectors);
    SCOREQUANT_VECTORS(Vector, winner, kVectors);
    ScanBins<kVectors, kMargins>(tag, columns + i, rule.n_inputs(),
                                 rule.n_bins(), rule.slopes.values().data(),
                                 rule.offsets.data(), least, second, winner);
    const hn::Rebind<int32_t, Tag> label_tag;
    for (int v = 0; v < kVectors; ++v) {
      const int at = i + v * Lanes();
      hn::StoreU(hn::DemoteTo(label_tag, winner[v]), label_tag, labels + at);
      if (!kMargins) continue;
      hn::StoreU(least[v], tag, best + at);
      hn::StoreU(hn::Sub(second[v], least[v]), tag, margins + at);
    }
  }
}

HWY_NOINLINE bool ScanRoughly(const RoughRule& rule, auto d,
                              const float* columns, int32_t first_label,
                              int32_t* HWY_RESTRICT labels,
                              const Ahead& ahead) {
  constexpr int kCount = 2;  // More would not stay in registers.
  const FloatTag tag;
  const hn::RebindToSigned<FloatTag> label_tag;
  const int lanes = static_cast<int>(hn::Lanes(tag));
  auto sure = hn::Eq(hn::Zero(tag), hn::Zero(tag));
  for (int i = 0; i < kBlock; i += kCount * lanes) {
    ahead.Fetch(i, kCount * lanes);
    SCOREQUANT_VECTORS(Floats, least, kCount);
    SCOREQUANT_VECTORS(Floats, second, kCount);
    SCOREQUANT_VECTORS(Floats, winner, kCount);
    SCOREQUANT_VECTORS(Floats, size, kCount);
    ScanBins<kCount, true>(tag, columns + i, d, rule.n_bins(),
                           rule.slopes.data(), rule.offsets.data(), least,
                           second, winner);
    // NOLINTNEXTLINE(modernize-loop-convert): with SVE it is not an array.
    for (int v = 0; v < kCount; ++v) size[v] = hn::Set(tag, rule.constant);
    for (int j = 0; j < d; ++j) {
      for (int v = 0; v < kCount; ++v) {
        const Floats x = hn::Load(tag, columns + j * kBlock + i + v * lanes);
        size[v] =
            hn::MulAdd(hn::Abs(x), hn::Set(tag, rule.weights[j]), size[v]);
      }
    }
    for (int v = 0; v < kCount; ++v) {
      sure = hn::And(sure, hn::Gt(hn::Sub(second[v], least[v]),
                                  hn::Mul(size[v], hn::Set(tag, rule.doubt))));
      hn::StoreU(
          hn::Add(hn::NearestInt(winner[v]), hn::Set(label_tag, first_label)),
          label_tag, labels + i + v * lanes);
    }
  }
  return hn::AllTrue(tag, sure);
}

template <typename T>
int64_t LabelRange(const RoughRule& rule, Strided<const T> scores,
                   RowRange range, int32_t first_label, int32_t* labels) {
  Buffer<float> columns(kBlock * scores.columns);
  bool sure = true;
  for (; range.size() >= kBlock; range.begin += kBlock) {
    const Ahead ahead(scores, range.begin + kBlock);
    LoadColumns(RowsOf(scores, {range.begin, range.begin + kBlock}),
                rule.anchor, columns.data());
    WithDimension(scores.columns, [&](auto d) HWY_ATTR {
      sure = ScanRoughly(rule, d, columns.data(), first_label,
                         labels + range.begin, ahead);
    });
    if (!sure) break;
  }
  return range.begin;
}

int64_t LabelDoubles(const RoughRule& rule, Strided<const double> scores,
                     RowRange range, int32_t first_label, int32_t* labels) {
  return LabelRange(rule, scores, range, first_label, labels);
}

int64_t LabelFloats(const RoughRule& rule, Strided<const float> scores,
                    RowRange range, int32_t first_label, int32_t* labels) {
  return LabelRange(rule, scores, range, first_label, labels);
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
HWY_EXPORT(LabelDoubles);
HWY_EXPORT(LabelFloats);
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

int64_t LabelRoughly(const RoughRule& rule, Strided<const double> scores,
                     RowRange range, int32_t first_label, int32_t* labels) {
  return HWY_DYNAMIC_DISPATCH(LabelDoubles)(rule, scores, range, first_label,
                                            labels);
}

int64_t LabelRoughly(const RoughRule& rule, Strided<const float> scores,
                     RowRange range, int32_t first_label, int32_t* labels) {
  return HWY_DYNAMIC_DISPATCH(LabelFloats)(rule, scores, range, first_label,
                                           labels);
}

std::string SimdTarget() { return HWY_DYNAMIC_DISPATCH(ActiveTarget)(); }

}  // namespace scorequant
#endif
