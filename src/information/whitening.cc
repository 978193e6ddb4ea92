#include "information/whitening.h"

#include <algorithm>
#include <cmath>

#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

// The diagonal matrix that gives `information` a diagonal of 1, 0 or -1.
Matrix UnitDiagonalScale(const Matrix& information) {
  Matrix scale(information.rows(), information.rows());
  for (int j = 0; j < information.rows(); ++j) {
    const double size = std::abs(information(j, j));
    scale(j, j) = size > 0 ? 1 / std::sqrt(size) : 1;
  }
  return scale;
}

// The whitening of the nuisance block, with zero rows for the other columns.
Matrix NuisanceTransform(const Matrix& information,
                         std::span<const int> interest) {
  const std::vector<int> nuisance =
      NuisanceColumns(information.rows(), interest);
  const Matrix block = Whiten(Submatrix(information, nuisance)).transform;
  Matrix transform(information.rows(), block.columns());
  for (int j = 0; j < block.rows(); ++j) {
    std::ranges::copy(block.row(j), transform.row(nuisance[j]).begin());
  }
  return transform;
}

// N = T' F T_n is an orthonormal basis of the nuisance span, so -N N' has the
// eigenvalue -1 on that span and 0 on its complement, in that order.
void PutNuisanceFirst(const Matrix& information, std::span<const int> interest,
                      Whitening& whitening) {
  const Matrix basis =
      Product(Transpose(NuisanceTransform(information, interest)),
              Product(information, whitening.transform));
  const Eigensystem split = SymmetricEigen(
      WeightedGram(basis, std::vector<double>(basis.rows(), -1.0)));
  whitening.transform = Product(whitening.transform, split.vectors);
  whitening.nuisance_rank = static_cast<int>(std::ranges::count_if(
      split.values, [](double value) { return value < -0.5; }));
}

}  // namespace

bool IsSemidefinite(const Matrix& information) {
  return information.empty() ||
         SymmetricEigen(Congruence(information, UnitDiagonalScale(information)))
                 .values.front() >= -kRankTolerance;
}

Whitening Whiten(const Matrix& information, std::span<const int> interest) {
  const int columns = information.rows();
  const Matrix scale = UnitDiagonalScale(information);
  const Eigensystem eigen = SymmetricEigen(Congruence(information, scale));
  const int lost = static_cast<int>(std::ranges::count_if(
      eigen.values, [](double value) { return value <= kRankTolerance; }));

  Whitening whitening;
  whitening.transform = Matrix(columns, columns - lost);
  for (int j = 0; j < columns; ++j) {
    const std::span<const double> in_lost = eigen.vectors.row(j).first(lost);
    whitening.identified.push_back(Dot(in_lost, in_lost) <= kRankTolerance);
    if (information(j, j) == 0) continue;
    for (int k = lost; k < columns; ++k) {
      whitening.transform(j, k - lost) =
          scale(j, j) * eigen.vectors(j, k) / std::sqrt(eigen.values[k]);
    }
  }
  if (!interest.empty()) PutNuisanceFirst(information, interest, whitening);
  return whitening;
}

std::vector<int> NuisanceColumns(int columns, std::span<const int> interest) {
  std::vector<int> nuisance;
  for (int j = 0; j < columns; ++j) {
    if (std::ranges::count(interest, j) == 0) nuisance.push_back(j);
  }
  return nuisance;
}

Matrix NuisanceSlopes(const Matrix& information,
                      std::span<const int> interest) {
  Matrix cross(information.rows(), static_cast<int>(interest.size()));
  for (int j = 0; j < cross.rows(); ++j) {
    for (int k = 0; k < cross.columns(); ++k) {
      cross(j, k) = information(j, interest[k]);
    }
  }
  const Matrix transform = NuisanceTransform(information, interest);
  return Product(transform, Product(Transpose(transform), cross));
}

}  // namespace scorequant
