#include "uncertainty/influence.h"

#include <cmath>
#include <numeric>

#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

// log det (I - A).
double LogDetOfComplement(const Matrix& a) {
  double sum = 0;
  for (const double value : SymmetricEigen(a).values) sum += std::log1p(-value);
  return sum;
}

// Whether a determinant that is multiplied by 1 + change becomes zero.
bool Vanishes(double change) { return 1 + change <= kRankTolerance; }

}  // namespace

DiagonalFrame::DiagonalFrame(const WhitenedBins& bins, int size) {
  const auto leading = [size](const Matrix& matrix) {
    return Block(matrix, 0, 0, matrix.rows(), size);
  };
  const Eigensystem eigen =
      SymmetricEigen(Block(bins.retained, 0, 0, size, size));
  const Matrix lost =
      Congruence(Block(bins.lost, 0, 0, size, size), eigen.vectors);
  axes_ = Product(leading(bins.whitening.transform), eigen.vectors);
  means_ = Product(leading(bins.means), eigen.vectors);
  kept_ = eigen.values;
  for (int j = 0; j < size; ++j) {
    inverse_kept_.push_back(1 / kept_[j]);
    lost_.push_back(lost(j, j));
  }
}

double DiagonalFrame::LogRetained() const {
  double sum = 0;
  for (size_t j = 0; j < kept_.size(); ++j) {
    sum += kept_[j] < lost_[j] ? std::log(kept_[j]) : std::log1p(-lost_[j]);
  }
  return sum;
}

double DiagonalFrame::LostTrace() const {
  return std::accumulate(lost_.begin(), lost_.end(), 0.0);
}

double DiagonalFrame::ChangeWithout(Functional functional,
                                    const Matrix& part) const {
  const Matrix of_full = Congruence(part, axes_);
  const int size = of_full.rows();
  if (functional == Functional::kTrace) {
    // -tr ((I - P)^-1 - I) (F - B)
    const Eigensystem eigen = SymmetricEigen(of_full);
    double change = 0;
    for (int k = 0; k < size; ++k) {
      for (int j = 0; j < size; ++j) {
        change -= eigen.values[k] / (1 - eigen.values[k]) * lost_[j] *
                  eigen.vectors(j, k) * eigen.vectors(j, k);
      }
    }
    return change;
  }
  Matrix root(size, size);
  for (int j = 0; j < size; ++j) root(j, j) = std::sqrt(inverse_kept_[j]);
  return LogDetOfComplement(Congruence(of_full, root)) -
         LogDetOfComplement(of_full);
}

// v = s's, g = r'r, h = s'r and q = s'(F - B)s.
Effect DiagonalFrame::OnTrace(std::span<const double> residual,
                              Observation row) const {
  double v = 0, g = 0, h = 0, q = 0;
  for (size_t j = 0; j < residual.size(); ++j) {
    const double r = residual[j];
    const double s = means_.row(row.bin)[j] + r;
    v += s * s;
    g += r * r;
    h += s * r;
    q += s * s * lost_[j];
  }
  const double w = row.weight;
  return {w * (q - g),
          Vanishes(-w * v)
              ? kNoValue
              : row.kappa * g - w * (q - row.kappa * h * h) / (1 - w * v)};
}

// v = s's; a, g and h are s's, r'r and s'r in the metric B^-1; q = a - v.
// Deletion multiplies det F by 1 - w v, and det B by that plus `excess`.
Effect DiagonalFrame::OnDeterminant(Functional functional,
                                    std::span<const double> residual,
                                    Observation row) const {
  double v = 0, g = 0, h = 0, q = 0;
  for (size_t j = 0; j < residual.size(); ++j) {
    const double r = residual[j];
    const double s = means_.row(row.bin)[j] + r;
    v += s * s;
    g += r * r * inverse_kept_[j];
    h += s * r * inverse_kept_[j];
    q += s * s * inverse_kept_[j] * lost_[j];
  }
  const double w = row.weight;
  const double a = q + v;
  const double excess = row.kappa * (g - w * (a * g - h * h)) - w * q;
  const bool singular = Vanishes(excess - w * v);
  if (functional == Functional::kLogBinned) {
    return {w * (a - g), singular ? -kInfinity : std::log1p(excess - w * v)};
  }
  if (Vanishes(-w * v)) return {w * (q - g), kNoValue};
  return {w * (q - g),
          singular ? -kInfinity : std::log1p(excess / (1 - w * v))};
}

void DiagonalFrame::AddEffects(Functional functional, double factor,
                               const Matrix& residuals,
                               std::span<const Observation> observations,
                               std::span<Effect> effects) const {
  const Matrix turned = Product(residuals, axes_);
  for (int i = 0; i < turned.rows(); ++i) {
    const Effect effect =
        functional == Functional::kTrace
            ? OnTrace(turned.row(i), observations[i])
            : OnDeterminant(functional, turned.row(i), observations[i]);
    effects[i].influence += factor * effect.influence;
    effects[i].change += factor * effect.change;
  }
}

}  // namespace scorequant
