// The library's only door to BLAS and LAPACK. Arguments are checked first,
// because a host program may have replaced their error handler.

#ifndef SCOREQUANT_NUMERICS_LINEAR_ALGEBRA_H_
#define SCOREQUANT_NUMERICS_LINEAR_ALGEBRA_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "numerics/matrix.h"

namespace scorequant {

// Makes the BLAS take its work space now, before a table takes the memory: it
// has no way to report that none is left.
void PrepareBlas();
std::string BlasDescription();

Matrix Transpose(const Matrix& a);
Matrix Product(const Matrix& a, const Matrix& b);
Matrix Sum(const Matrix& a, const Matrix& b, double factor = 1);  // a + f b

// T' A T for symmetric A, exactly symmetric.
Matrix Congruence(const Matrix& a, const Matrix& t);

// The rows and columns of `a` with the given indices.
Matrix Submatrix(const Matrix& a, std::span<const int> indices);
Matrix Block(const Matrix& a, int first_row, int first_column, int rows,
             int columns);

// sums += A' B, for `count` rows of A and of B and a square `sums`.
void AddCrossProducts(const double* a, const double* b, int count, int columns,
                      std::span<double> sums);

// sum_b weight_b row_b row_b'.
Matrix WeightedGram(const Matrix& rows, std::span<const double> weights);

struct Eigensystem {
  std::vector<double> values;  // Ascending.
  Matrix vectors;              // One per column.
};
Eigensystem SymmetricEigen(const Matrix& a);

// Lower triangular L with L L' = A, or nothing unless A is positive definite.
std::optional<Matrix> Cholesky(const Matrix& a);
Matrix InverseOfLower(const Matrix& lower);
std::optional<Matrix> InverseOfDefinite(const Matrix& a);

bool AllFinite(std::span<const double> values);

}  // namespace scorequant

#endif  // SCOREQUANT_NUMERICS_LINEAR_ALGEBRA_H_
