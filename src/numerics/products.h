// The moments sum w r and sum w r r' of a chunk of rows. With few columns the
// products stay in registers, and with many the BLAS multiplies a block of rows
// at a time.

#ifndef SCOREQUANT_NUMERICS_PRODUCTS_H_
#define SCOREQUANT_NUMERICS_PRODUCTS_H_

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>
#include <utility>

#include "base/buffer.h"
#include "numerics/linear_algebra.h"

namespace scorequant {

// Calls add(sums), for kScalars + kVectors d sums that start as zeros. With few
// columns they stay in registers.
template <int kScalars, int kVectors, typename Columns>
void WithLocalSums(Columns, double* sums, const auto& add) {
  if constexpr (std::is_same_v<Columns, int>) {
    add(sums);
  } else {
    std::array<double, kScalars + kVectors * Columns::value> own{};
    add(own.data());
#pragma GCC unroll 8
    for (size_t j = 0; j < own.size(); ++j) sums[j] = own[j];
  }
}

// `Columns` comes from WithDimension, and residual(j) gives r_j. Add puts w r
// into `first` at once. `sums` starts as zeros, and is complete after Flush.
template <typename Columns>
class Products {
 public:
  Products(Columns, std::span<double> sums) : sums_(sums) {}

  void Add(double w, const auto& residual, double* first) {
    std::array<double, kColumns> r{};
    for (int j = 0; j < kColumns; ++j) r[j] = residual(j);
#pragma GCC unroll 4
    for (int j = 0; j < kColumns; ++j) {
      first[j] += w * r[j];
#pragma GCC unroll 4
      for (int k = 0; k <= j; ++k) lower_[j][k] += w * r[j] * r[k];
    }
  }
  void Flush() {
#pragma GCC unroll 16
    for (int at = 0; at < kColumns * kColumns; ++at) {
      const int j = at / kColumns;
      const int k = at % kColumns;
      sums_[at] = lower_[std::max(j, k)][std::min(j, k)];
    }
  }

 private:
  static constexpr int kColumns = Columns::value;

  std::span<double> sums_;
  std::array<std::array<double, kColumns>, kColumns> lower_{};
};

template <>
class Products<int> {
 public:
  Products(int d, std::span<double> sums)
      : d_(d),
        sums_(sums),
        residuals_(kProductRows * d),
        weighted_(kProductRows * d) {}

  void Add(double w, const auto& residual, double* __restrict first) {
    double* __restrict r = residuals_.data() + count_ * d_;
    double* __restrict wr = weighted_.data() + count_ * d_;
    for (int j = 0; j < d_; ++j) {
      r[j] = residual(j);
      wr[j] = w * r[j];
      first[j] += wr[j];
    }
    if (w != 0 && ++count_ == kProductRows) Flush();
  }
  void Flush() {
    AddCrossProducts(residuals_.data(), weighted_.data(),
                     std::exchange(count_, 0), d_, sums_);
  }

 private:
  static constexpr int kProductRows = 256;

  int d_;
  std::span<double> sums_;
  Buffer<double> residuals_;
  Buffer<double> weighted_;
  int count_ = 0;
};

}  // namespace scorequant

#endif  // SCOREQUANT_NUMERICS_PRODUCTS_H_
