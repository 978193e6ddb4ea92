#include "partition/metric.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

struct Products {
  void Add(double u, double v) {
    uu += u * u;
    vv += v * v;
    uv += u * v;
  }

  // det(I + alpha u u' - beta v v') - 1, without forming 1 + x.
  double DeterminantChange(double alpha, double beta) const {
    return alpha * uu - beta * vv - alpha * beta * (uu * vv - uv * uv);
  }

  double uu = 0;
  double vv = 0;
  double uv = 0;
};

}  // namespace

std::optional<Metric> Metric::Of(const Objective& objective,
                                 const Matrix& lost) {
  const int rank = lost.rows();
  Metric metric;
  metric.objective_ = objective;
  if (objective.trace) {
    metric.factor_ = Matrix(rank, rank);
    for (int j = 0; j < rank; ++j) {
      metric.factor_(j, j) = 1 / std::sqrt(rank);
      metric.value_ -= lost(j, j) / rank;
    }
    return metric;
  }

  const std::optional<Matrix> lower =
      Cholesky(Sum(Matrix::Identity(rank), lost, -1));
  if (!lower) return std::nullopt;
  double least_pivot = 1;
  for (int j = 0; j < rank; ++j) {
    const std::span<const double> left = lower->row(j).first(j);
    const double deficit = lost(j, j) + Dot(left, left);  // 1 - p_j
    least_pivot = std::min(least_pivot, 1 - deficit);
    metric.value_ +=
        std::log1p(-deficit) *
        (j < objective.nuisance_rank ? objective.nuisance_weight : 1);
  }
  if (least_pivot <= kRankTolerance) return std::nullopt;
  metric.factor_ = InverseOfLower(*lower);
  metric.least_ratio_ = kRankTolerance / least_pivot;
  return metric;
}

Matrix Metric::matrix() const {
  std::vector<double> weights(factor_.rows(), 1.0);
  std::fill_n(weights.begin(), objective_.nuisance_rank,
              objective_.nuisance_weight);
  return WeightedGram(factor_, weights);
}

void Metric::Map(std::span<const double> x, std::span<double> z) const {
  for (int j = 0; j < factor_.rows(); ++j) {
    z[j] = Dot(factor_.row(j).first(j + 1), x);
  }
}

double Metric::SquaredDistance(std::span<const double> x,
                               std::span<const double> mean) const {
  double sum = 0;
  int j = 0;
  for (; j < objective_.nuisance_rank; ++j) {
    sum += (x[j] - mean[j]) * (x[j] - mean[j]);
  }
  sum *= objective_.nuisance_weight;
  for (; j < factor_.rows(); ++j) sum += (x[j] - mean[j]) * (x[j] - mean[j]);
  return sum;
}

double Metric::Gain(std::span<const double> x, std::span<const double> from,
                    std::span<const double> to, double alpha,
                    double beta) const {
  Products products;
  int j = 0;
  for (; j < objective_.nuisance_rank; ++j) {
    products.Add(x[j] - from[j], x[j] - to[j]);
  }
  const double nuisance = products.DeterminantChange(alpha, beta);
  for (; j < factor_.rows(); ++j) products.Add(x[j] - from[j], x[j] - to[j]);
  if (objective_.trace) return alpha * products.uu - beta * products.vv;

  const double whole = products.DeterminantChange(alpha, beta);
  if (!(std::min(whole, nuisance) > least_ratio_ - 1)) return -kInfinity;
  if (objective_.nuisance_rank == 0) return std::log1p(whole);
  return std::log1p(whole) -
         (1 - objective_.nuisance_weight) * std::log1p(nuisance);
}

}  // namespace scorequant
