// A small dense matrix, stored by rows.

#ifndef SCOREQUANT_NUMERICS_MATRIX_H_
#define SCOREQUANT_NUMERICS_MATRIX_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace scorequant {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Marks a figure that has no value.
inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns)
      : rows_(rows),
        columns_(columns),
        values_(static_cast<size_t>(rows) * columns) {}
  Matrix(int rows, int columns, std::span<const double> values)
      : rows_(rows), columns_(columns), values_(values.begin(), values.end()) {}

  static Matrix Identity(int size) {
    Matrix identity(size, size);
    for (int i = 0; i < size; ++i) identity(i, i) = 1;
    return identity;
  }

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  bool empty() const { return values_.empty(); }

  double& operator()(int i, int j) { return values_[Offset(i) + j]; }
  double operator()(int i, int j) const { return values_[Offset(i) + j]; }

  std::span<double> row(int i) {
    return {values_.data() + Offset(i), static_cast<size_t>(columns_)};
  }
  std::span<const double> row(int i) const {
    return {values_.data() + Offset(i), static_cast<size_t>(columns_)};
  }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  bool operator==(const Matrix&) const = default;

 private:
  size_t Offset(int i) const { return static_cast<size_t>(i) * columns_; }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

// A caller's matrix, in any storage order.
template <typename T>
struct Strided {
  T* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  T& operator()(int64_t i, int64_t j) const {
    return data[i * row_stride + j * column_stride];
  }
};

inline double Dot(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (size_t j = 0; j < a.size(); ++j) sum += a[j] * b[j];
  return sum;
}

// y += factor x.
inline void AddScaled(double factor, std::span<const double> x,
                      std::span<double> y) {
  for (size_t j = 0; j < x.size(); ++j) y[j] += factor * x[j];
}

}  // namespace scorequant

#endif  // SCOREQUANT_NUMERICS_MATRIX_H_
