#include "numerics/linear_algebra.h"

#include <cblas.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <new>
#include <utility>

#include "base/arithmetic.h"
#include "base/error.h"
#include "numerics/blas_gate.h"
#include "numerics/portable_algebra.h"

// LAPACK's Fortran interface, which every build of OpenBLAS has. The last
// arguments are the lengths of the strings.
extern "C" {
void dpotrf_(const char* uplo, const int* n, double* a, const int* lda,
             int* info, size_t);
void dtrtri_(const char* uplo, const char* diag, const int* n, double* a,
             const int* lda, int* info, size_t, size_t);
void dsyev_(const char* jobz, const char* uplo, const int* n, double* a,
            const int* lda, double* w, double* work, const int* lwork,
            int* info, size_t, size_t);
void dsteqr_(const char* compz, const int* n, double* d, double* e, double* z,
             const int* ldz, double* work, int* info, size_t);
}

#ifdef SCOREQUANT_STATIC_BLAS
// The linker sends the hidden OpenBLAS here to ask for its thread count, so it
// starts no threads when the library is loaded.
extern "C" int __wrap_openblas_num_threads_env() { return 1; }
#endif

namespace scorequant {
namespace {

// LAPACK is called by columns, so its upper triangle is our lower one.
constexpr char kOurLower = 'U';

bool Factor(double* a, int size) {
  int info = 0;
  dpotrf_(&kOurLower, &size, a, &size, &info, 1);
  return info == 0;
}

void MirrorLower(Matrix& a) {
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < i; ++j) a(j, i) = a(i, j);
  }
}

// OpenBLAS has a fixed table of work buffers, at least 50 in any build. Version
// 0.3.21 corrupts the heap when more threads enter than the table holds. Under
// a cap on memory, threads take turns with the first buffer.
int PlacesInBlas() {
  const bool capped =
      std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto kind) {
        rlimit limit{};
        return getrlimit(kind, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
      });
  return capped ? 1 : 50;
}

// OpenBLAS maps a buffer of 128 MiB for each thread that is inside it at once,
// and keeps them. Where there is no room it retries for ever, so look first.
Gate StartBlas() {
  constexpr size_t kRoom = size_t{129} << 20;
  void* room = mmap(nullptr, kRoom, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  munmap(room, kRoom);
#ifdef SCOREQUANT_STATIC_BLAS
  openblas_set_num_threads(1);
#endif
  double one = 1;
  Factor(&one, 1);
  return Gate(PlacesInBlas);
}

// These two replace the lower triangle, and say whether they could.
bool FactorInPlace(Matrix& a) {
  if (CurrentArithmetic().portable) return portable::FactorCholesky(a);
  const std::lock_guard turn(BlasGate());
  return Factor(a.values().data(), a.rows());
}

bool InvertInPlace(Matrix& lower) {
  if (CurrentArithmetic().portable) return portable::InvertLower(lower);
  const std::lock_guard turn(BlasGate());
  const int size = lower.rows();
  int info = 0;
  dtrtri_(&kOurLower, "N", &size, lower.values().data(), &size, &info, 1, 1);
  return info == 0;
}

// Replaces `a` by its eigenvectors, one a row.
bool DiagonalizeInPlace(Matrix& a, std::vector<double>& values) {
  const int size = a.rows();
  std::vector<double> work(static_cast<size_t>(size) * 66);
  const int work_size = static_cast<int>(work.size());
  int info = 0;
  if (!CurrentArithmetic().portable) {
    const std::lock_guard turn(BlasGate());
    dsyev_("V", &kOurLower, &size, a.values().data(), &size, values.data(),
           work.data(), &work_size, &info, 1, 1);
    return info == 0;
  }
  MirrorLower(a);
  portable::Tridiagonal form = portable::Tridiagonalize(std::move(a));
  a = std::move(form.basis);
  values = std::move(form.diagonal);
  // This rounds in LAPACK's own loops, and uses the BLAS only to swap.
  const std::lock_guard turn(BlasGate());
  dsteqr_("V", &size, values.data(), form.beside.data(), a.values().data(),
          &size, work.data(), &info, 1);
  return info == 0;
}

}  // namespace

Gate& BlasGate() {
  static Gate gate = StartBlas();
  return gate;
}

void PrepareBlas() { BlasGate(); }

std::string BlasDescription() {
#ifdef SCOREQUANT_STATIC_BLAS
  return Text("static OpenBLAS, ", openblas_get_corename(), " kernels");
#else
  return "shared";
#endif
}

Matrix Transpose(const Matrix& a) {
  Matrix transposed(a.columns(), a.rows());
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < a.columns(); ++j) transposed(j, i) = a(i, j);
  }
  return transposed;
}

Matrix Product(const Matrix& a, const Matrix& b) {
  if (a.columns() != b.rows()) {
    Fail(Status::kInternalError, "matrix shapes disagree in a product");
  }
  Matrix product(a.rows(), b.columns());
  if (a.empty() || b.empty()) return product;
  if (CurrentArithmetic().portable) {
    portable::AddProduct(
        {a.values().data(), a.rows(), a.columns(), a.columns(), 1},
        b.values().data(), b.columns(), product.values());
    return product;
  }
  const std::lock_guard turn(BlasGate());
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, a.rows(), b.columns(),
              a.columns(), 1, a.values().data(), a.columns(), b.values().data(),
              b.columns(), 0, product.values().data(), b.columns());
  return product;
}

Matrix Sum(const Matrix& a, const Matrix& b, double factor) {
  Matrix sum = a;
  AddScaled(factor, b.values(), sum.values());
  return sum;
}

Matrix Congruence(const Matrix& a, const Matrix& t) {
  Matrix result = Product(Transpose(t), Product(a, t));
  MirrorLower(result);
  return result;
}

Matrix Submatrix(const Matrix& a, std::span<const int> indices) {
  const int size = static_cast<int>(indices.size());
  Matrix part(size, size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) part(i, j) = a(indices[i], indices[j]);
  }
  return part;
}

Matrix Block(const Matrix& a, int first_row, int first_column, int rows,
             int columns) {
  Matrix part(rows, columns);
  for (int i = 0; i < rows; ++i) {
    std::ranges::copy(a.row(first_row + i).subspan(first_column, columns),
                      part.row(i).begin());
  }
  return part;
}

void AddCrossProducts(const double* a, const double* b, int count, int columns,
                      std::span<double> sums) {
  if (count == 0 || columns == 0) return;
  if (CurrentArithmetic().portable) {
    return portable::AddProduct({a, columns, count, 1, columns}, b, columns,
                                sums);
  }
  const std::lock_guard turn(BlasGate());
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, columns, columns, count,
              1, a, columns, b, columns, 1, sums.data(), columns);
}

Matrix WeightedGram(const Matrix& rows, std::span<const double> weights) {
  Matrix weighted(rows.rows(), rows.columns());
  for (int b = 0; b < rows.rows(); ++b) {
    AddScaled(weights[b], rows.row(b), weighted.row(b));
  }
  Matrix gram(rows.columns(), rows.columns());
  AddCrossProducts(rows.values().data(), weighted.values().data(), rows.rows(),
                   rows.columns(), gram.values());
  MirrorLower(gram);
  return gram;
}

Eigensystem SymmetricEigen(const Matrix& a) {
  const int size = a.rows();
  if (!AllFinite(a.values())) {
    Fail(Status::kRefused, "an information matrix overflows a double");
  }
  Eigensystem system{std::vector<double>(size), a};
  if (size == 0) return system;
  if (!DiagonalizeInPlace(system.vectors, system.values)) {
    Fail(Status::kInternalError, "an eigendecomposition did not converge");
  }
  system.vectors = Transpose(system.vectors);
  return system;
}

std::optional<Matrix> Cholesky(const Matrix& a) {
  Matrix lower = a;
  if (a.empty()) return lower;
  if (!AllFinite(a.values()) || !FactorInPlace(lower)) return std::nullopt;
  for (int i = 0; i < a.rows(); ++i) {
    std::ranges::fill(lower.row(i).subspan(i + 1), 0.0);
  }
  return lower;
}

Matrix InverseOfLower(const Matrix& lower) {
  Matrix inverse = lower;
  if (!lower.empty() && !InvertInPlace(inverse)) {
    Fail(Status::kInternalError, "a triangular factor is singular");
  }
  return inverse;
}

std::optional<Matrix> InverseOfDefinite(const Matrix& a) {
  const std::optional<Matrix> lower = Cholesky(a);
  if (!lower) return std::nullopt;
  return WeightedGram(InverseOfLower(*lower),
                      std::vector<double>(a.rows(), 1.0));
}

bool AllFinite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double x) { return std::isfinite(x); });
}

}  // namespace scorequant
