#include "uncertainty/closure.h"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>

#include "information/whitening.h"
#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

// The weighted mean m, and its covariance sum q (s - m)(s - m)' / (sum w)^2
// with the factor n / (n - 1). Both are scaled.
struct MeanScore {
  std::vector<double> mean;
  Matrix covariance;
  double rows = 0;  // n = (sum |w|)^2 / sum q
};

MeanScore EstimateMean(ClosureSums sums) {
  MeanScore estimate{
      sums.origin, Matrix(sums.columns(), sums.columns()),
      sums.absolute_weight / sums.squared_weight * sums.absolute_weight};
  // The step to the mean is taken from zero, where it keeps all its digits.
  std::vector<double> step(sums.columns());
  sums.origin = step;
  AddScaled(1 / sums.weight, sums.first_moments, step);
  sums.MoveOrigin(step);
  AddScaled(1, step, estimate.mean);
  const double factor = estimate.rows > 1 ? 1 / (1 - 1 / estimate.rows) : 1;
  estimate.covariance = Sum(estimate.covariance, sums.second_moments,
                            factor / sums.weight / sums.weight);
  return estimate;
}

double RootOfVariance(double variance) {
  return std::sqrt(std::max(variance, 0.0));
}

// The rank is judged on moments about zero. A direction in which the scores are
// a constant other than zero is then kept, and fails the test.
void TestJointly(const MeanScore& estimate, Closure& closure) {
  const double n = estimate.rows;
  const Matrix mean(1, estimate.covariance.rows(), estimate.mean);
  const Matrix transform =
      Whiten(Sum(estimate.covariance, WeightedGram(mean, std::vector{1 / n})))
          .transform;
  const int rank = transform.columns();
  closure.degrees_of_freedom = rank;
  if (n < rank + 1 - 1e-9) return;
  closure.statistic = 0;
  closure.p_value = 1;
  if (rank == 0) return;

  const Eigensystem spread =
      SymmetricEigen(Congruence(estimate.covariance, transform));
  const Matrix parts = Product(Product(mean, transform), spread.vectors);
  for (int k = 0; k < rank; ++k) {
    closure.statistic += spread.values[k] > 0
                             ? parts(0, k) * parts(0, k) / spread.values[k]
                             : kInfinity;
  }
  const double f = closure.statistic * (n - rank) / (rank * (n - 1));
  // Past 1e9 rows the F distribution has reached its limit.
  const boost::math::fisher_f law(rank, std::min(n - rank, 1e9));
  closure.p_value = f < 1e100 ? cdf(complement(law, f)) : 0;
}

// With u_k = r_k / sum_j fraction_j r_j, the scores are u_k - u_dependent. So
// u_dependent = 1 - sum_k fraction_k s_k, and each u_k is linear in the scores.
void AddNormalizers(const Transform& mixture, const MeanScore& estimate,
                    const Scaling& scaling, Closure& closure) {
  const int columns = estimate.covariance.rows();
  for (int k = 0; k <= columns; ++k) {
    Matrix slopes(columns, 1);
    for (int j = 0; j < columns; ++j) {
      const int own = j < mixture.dependent_component ? j : j + 1;
      slopes(j, 0) =
          ((own == k ? 1 : 0) - mixture.fractions[own]) / scaling.columns[j];
    }
    closure.normalizers.push_back(1 + Dot(slopes.values(), estimate.mean));
    closure.normalizer_errors.push_back(
        RootOfVariance(Congruence(estimate.covariance, slopes)(0, 0)));
  }
}

// All but the summary of a test that ran.
Closure Measure(const ClosureSums& sums,
                const std::optional<Transform>& transform) {
  Closure closure;
  if (sums.weight <= 1e-13 * sums.absolute_weight) {
    closure.status = "nonpositive_weight";
    closure.summary =
        "closure was not tested: the total weight is not positive";
    return closure;
  }
  const MeanScore estimate = EstimateMean(sums);
  for (int j = 0; j < sums.columns(); ++j) {
    const double mean = estimate.mean[j];
    const double error = estimate.rows > 1
                             ? RootOfVariance(estimate.covariance(j, j))
                             : kNoValue;
    closure.means.push_back(mean / sums.scaling.columns[j]);
    closure.errors.push_back(error / sums.scaling.columns[j]);
    closure.pulls.push_back(mean == 0 ? 0 : mean / error);
  }
  if (transform && !transform->fractions.empty() && estimate.rows > 1) {
    AddNormalizers(*transform, estimate, sums.scaling, closure);
  }
  TestJointly(estimate, closure);
  if (std::isnan(closure.p_value)) {
    closure.status = "too_few_rows";
    closure.summary =
        "closure was not tested: that needs more effective rows than the "
        "scores have directions";
  } else {
    closure.status = closure.p_value < kClosureLevel ? "failed" : "passed";
  }
  return closure;
}

// The column with the largest pull, and the joint test.
std::string Evidence(const Closure& closure, const Description& description,
                     double expected) {
  const auto worst = std::ranges::max_element(
      closure.pulls, {}, [](double pull) { return std::abs(pull); });
  const auto column = static_cast<int>(worst - closure.pulls.begin());
  return Text(
      description.ColumnLabel(column), " has mean ",
      expected + closure.means[column],
      std::isfinite(*worst) ? Text(", ", std::round(10 * std::abs(*worst)) / 10,
                                   " standard errors from ", expected)
                            : " and no spread",
      "; joint p-value ",
      closure.p_value > 1e-100 ? Text(closure.p_value) : "below 1e-100");
}

std::string_view LikelyCauses(const Description& description) {
  if (description.transform &&
      description.transform->input == TransformInput::kCentral) {
    return "priors that are not the training split, a delta too large, a "
           "classifier that is not calibrated, or rows that do not follow the "
           "reference point";
  }
  if (description.exact()) {
    return "a shifted origin, rows or weights that do not follow the reference "
           "point, a selection that the scores ignore, or too few rows of a "
           "rare class";
  }
  return "priors that are not those of training, rows or weights that do not "
         "follow the reference point, a classifier that is not calibrated, a "
         "shifted origin, or too few rows of a rare class";
}

}  // namespace

Closure CheckClosure(const ClosureSums& sums, const Description& description) {
  if (description.model == Model::kIntensity) {
    Closure closure;
    closure.status = "not_applicable";
    closure.summary =
        "closure does not apply to an intensity model, whose mean score is not "
        "zero";
    return closure;
  }
  Closure closure = Measure(sums, description.transform);
  if (closure.status == "passed") {
    closure.summary = "the mean score is compatible with zero";
  } else if (closure.status == "failed") {
    const bool declared = description.model == Model::kNormalized;
    closure.summary = Text(
        "the mean score is not zero (", Evidence(closure, description, 0),
        "). ",
        declared ? "In a normalized model" : "If the model is normalized,",
        " it must be, and the retention may be overstated. Likely causes: ",
        LikelyCauses(description),
        declared ? "" : ". If it is an intensity model, set model to say so");
    closure.warnings.push_back({"closure", closure.summary});
  }
  return closure;
}

Closure CheckRatioClosure(const ClosureSums& sums) {
  Closure closure = Measure(sums, std::nullopt);
  for (const double mean : closure.means) {
    closure.normalizers.push_back(1 + mean);
  }
  closure.normalizer_errors = closure.errors;
  if (closure.status == "passed") {
    closure.summary = "the mean of each ratio is compatible with one";
  } else if (closure.status == "failed") {
    closure.summary = Text(
        "the ratios do not have mean one (", Evidence(closure, {}, 1),
        "). Likely causes: priors that are not those of training, rows or "
        "weights that do not follow the ratios' denominator, a classifier that "
        "is not calibrated, or too few rows of a rare class");
    closure.warnings.push_back({"closure", closure.summary});
  }
  return closure;
}

}  // namespace scorequant
