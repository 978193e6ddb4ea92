#include "design/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "design/yields.h"

namespace scorequant::design {
namespace {

// Fits with one parameter held, to the Asimov data of a true point.
class HeldFit {
 public:
  HeldFit(const FitModel& model, const Matrix& slot_sums,
          const cuts::CovarianceRoot& prior, int held,
          std::vector<double> truth)
      : model_(model),
        slot_sums_(slot_sums),
        prior_(prior),
        held_(held),
        truth_(std::move(truth)),
        fitted_(truth_),
        relative_variances_(slot_sums.rows()) {
    for (int j = 0; j < prior.size(); ++j) {
      if (model.parameters[j].type == ModifierType::kLinear)
        linear_.push_back(j);
    }
    Matrix unused;
    data_ = Yields(truth_, unused);
    nominal_ = Yields(model.NominalValues(), unused);
    for (int b = 0; b < slot_sums.rows(); ++b) {
      double total = 0;
      double squares = 0;
      for (const SampleModel& sample : model.samples) {
        total += sample.factor * slot_sums(b, sample.first_slot + kWeightSlot);
        squares += sample.factor * sample.factor *
                   slot_sums(b, sample.first_slot + kSquaresSlot);
      }
      if (total > 0) relative_variances_[b] = squares / (total * total);
    }
  }

  // The square root of -2 log of the likelihood ratio, by Gauss-Newton steps
  // from the last fit.
  double Distance(double value) {
    constexpr int kMostSteps = 100;
    constexpr double kShortestStep = 1e-6;
    constexpr double kConverged = 1e-8;
    fitted_[held_] = value;
    Point now = At(fitted_);
    if (std::isinf(now.loss)) {
      fitted_ = truth_;
      fitted_[held_] = value;
      now = At(fitted_);
    }
    if (std::isinf(now.loss)) return kNoValue;
    for (int step = 0; step < kMostSteps; ++step) {
      const std::vector<double> direction = NewtonStep(now);
      const double promised = Dot(direction, now.gradient);
      if (promised <= kConverged * now.loss) break;
      double length = 1;
      for (; length > kShortestStep; length /= 2) {
        std::vector<double> trial = fitted_;
        AddScaled(-length, direction, trial);
        Point next = At(trial);
        if (next.loss < now.loss - promised * length / 10) {
          fitted_ = std::move(trial);
          now = std::move(next);
          break;
        }
      }
      if (length <= kShortestStep) break;
    }
    return std::sqrt(2 * std::max(now.loss, 0.0));
  }

 private:
  struct Point {
    double loss = 0;  // -log of the likelihood ratio.
    std::vector<double> gradient;
    Matrix derivatives;
    std::vector<double> curvatures;  // Of the loss, by each bin's yield.
  };

  std::vector<double> Yields(std::span<const double> parameters,
                             Matrix& derivatives) const {
    std::vector<double> yields(slot_sums_.rows());
    derivatives = Matrix(slot_sums_.rows(), prior_.size());
    for (const SampleModel& sample : model_.samples) {
      const SampleYield yield(sample, parameters);
      for (int b = 0; b < slot_sums_.rows(); ++b) {
        yields[b] += yield.Evaluate(slot_sums_.row(b), derivatives.row(b));
      }
    }
    return yields;
  }

  Point At(std::span<const double> parameters) const {
    Point point;
    const std::vector<double> yields = Yields(parameters, point.derivatives);
    // In the workspace the simulation's error leaves out the linear terms.
    std::vector<double> without(parameters.begin(), parameters.end());
    for (const int j : linear_) without[j] = 0;
    Matrix scaled_derivatives = point.derivatives;
    const std::vector<double> scaled =
        linear_.empty() ? yields : Yields(without, scaled_derivatives);
    point.gradient.resize(parameters.size());
    point.curvatures.resize(yields.size());
    for (int b = 0; b < std::ssize(yields); ++b) {
      const double n = data_[b];
      const double yield = yields[b];
      // A bin that only variations reach would pin their parameters.
      if (nominal_[b] == 0 || (n == 0 && yield == 0)) continue;
      if (!(n >= 0 && yield > 0)) return {kInfinity, {}, {}, {}};
      // The bin's factor solves g^2 + (v yield - 1) g - v n = 0.
      const double share = scaled[b] / yield;
      const double v = relative_variances_[b] * share * share;
      const double half = (1 - v * yield) / 2;
      const double root = std::sqrt(half * half + v * n);
      const double g = half >= 0 ? half + root : v * n / (root - half);
      const double excess = g * yield - n;
      point.loss += excess - (n > 0 ? n * std::log1p(excess / n) : 0);
      if (v > 0) point.loss += (g - 1) * (g - 1) / (2 * v);
      point.derivatives(b, held_) = 0;
      scaled_derivatives(b, held_) = 0;
      for (const int j : linear_) scaled_derivatives(b, j) = 0;
      const double slope = n > 0 ? excess / (g * yield) : 1;
      AddScaled(slope, point.derivatives.row(b), point.gradient);
      if (v > 0) {
        AddScaled(slope * (g - 1) / share, scaled_derivatives.row(b),
                  point.gradient);
      }
      point.curvatures[b] =
          1 / (yield * yield * (1 / std::max(n, yield / 2) + v));
    }
    for (size_t j = 0; j < parameters.size(); ++j) {
      if (model_.parameters[j].free) continue;
      point.loss += parameters[j] * parameters[j] / 2;
      point.gradient[j] += parameters[j];
    }
    return point;
  }

  std::vector<double> NewtonStep(const Point& point) const {
    cuts::CovarianceRoot root = prior_;
    for (int b = 0; b < point.derivatives.rows(); ++b) {
      root.Add(point.derivatives.row(b), point.curvatures[b]);
    }
    std::vector<double> step = point.gradient;
    root.Apply(step);
    root.ApplyTransposed(step);
    return step;
  }

  const FitModel& model_;
  const Matrix& slot_sums_;
  const cuts::CovarianceRoot& prior_;
  int held_;
  std::vector<double> truth_;
  std::vector<double> fitted_;
  std::vector<double> relative_variances_;
  std::vector<double> data_;
  std::vector<double> nominal_;  // The yields with the signal as given.
  std::vector<int> linear_;
};

// Secant steps in the logarithms, in which the distance is nearly a line.
double UpperLimit(HeldFit fit, double sigma) {
  constexpr double kDistance = 1.959963984540054;  // Its upper tail is 2.5%.
  constexpr int kMostSteps = 30;
  double limit = kDistance * sigma;
  double step = 0;
  double last_miss = 0;
  for (int t = 0; t < kMostSteps; ++t) {
    const double miss = std::log(fit.Distance(limit) / kDistance);
    if (!std::isfinite(miss)) break;
    if (std::abs(miss) < 1e-6) return limit;
    const double slope = t == 0 ? 1 : (miss - last_miss) / step;
    step = -miss / std::clamp(slope, 0.1, 2.0);
    last_miss = miss;
    limit *= std::exp(step);
  }
  return kNoValue;
}

}  // namespace

Sensitivity FindSensitivity(const FitModel& model, const Matrix& slot_sums,
                            const cuts::CovarianceRoot& prior, int parameter,
                            double sigma) {
  std::vector<double> truth = model.NominalValues();
  Sensitivity found;
  found.significance =
      truth[parameter] == 0
          ? 0
          : HeldFit(model, slot_sums, prior, parameter, truth).Distance(0);
  truth[parameter] = 0;
  found.limit = UpperLimit({model, slot_sums, prior, parameter, truth}, sigma);
  return found;
}

}  // namespace scorequant::design
