#include "design/variation_noise.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace scorequant::design {
namespace {

std::vector<double> DerivativesBy(const cuts::Objective& objective,
                                  const Matrix& bins, int parameter) {
  std::vector<double> column(bins.rows());
  for (int b = 0; b < bins.rows(); ++b) {
    column[b] = objective.Derivatives(bins.row(b))[parameter];
  }
  return column;
}

// The factor that takes `noise` from a square.
double ShrinkingFactor(double square, double noise) {
  return square > noise ? std::sqrt(1 - noise / square) : 0;
}

}  // namespace

// A fit seen from its bins. A nuisance parameter of width w adds w^2 m m' to
// the covariance of their counts, so parameters can join one at a time.
class VariationNoise::BinFit {
 public:
  struct Split {
    std::vector<double> shifts;  // a, for each parameter of interest.
    double rest;                 // k.
  };

  BinFit(const cuts::Objective& objective, std::span<const double> widths,
         const Matrix& bins) {
    std::vector<double> inverse_errors(bins.rows());
    for (int b = 0; b < bins.rows(); ++b) {
      inverse_errors[b] = std::sqrt(objective.Weight(bins.row(b)));
    }
    counts_ = cuts::CovarianceRoot(std::move(inverse_errors));
    for (const int parameter : objective.interest) {
      signals_.push_back(DerivativesBy(objective, bins, parameter));
      widths_.push_back(widths[parameter]);
    }
  }

  const std::vector<double>& signal(size_t i) const { return signals_[i]; }

  void AddNuisance(std::span<const double> derivatives, double width) {
    counts_.Add(derivatives, width * width);
    whitened_.clear();
  }

  Split SplitOf(std::vector<double> change) {
    if (whitened_.empty()) Prepare();
    counts_.Apply(change);
    std::vector<double> shifts;
    shifts.reserve(whitened_.size());
    for (const std::vector<double>& signal : whitened_) {
      shifts.push_back(Dot(signal, change));
    }
    estimates_.Apply(shifts);
    const double rest = Dot(change, change) - Dot(shifts, shifts);
    estimates_.ApplyTransposed(shifts);
    return {std::move(shifts), std::max(rest, 0.0)};
  }

 private:
  void Prepare() {
    whitened_ = signals_;
    for (std::vector<double>& signal : whitened_) counts_.Apply(signal);
    estimates_ = cuts::CovarianceRoot(widths_);
    std::vector<double> m(whitened_.size());
    for (int b = 0; b < counts_.size(); ++b) {
      for (size_t i = 0; i < m.size(); ++i) m[i] = whitened_[i][b];
      estimates_.Add(m, 1);
    }
  }

  cuts::CovarianceRoot counts_;  // Of the inverse of their covariance.
  // For the parameters of interest:
  std::vector<std::vector<double>> signals_;
  std::vector<std::vector<double>> whitened_;
  std::vector<double> widths_;
  cuts::CovarianceRoot estimates_;
};

VariationNoise::VariationNoise(const cuts::Objective& objective,
                               std::span<const int> variations, Matrix bins,
                               std::span<const Matrix> deviations)
    : objective_(objective), shrunk_(std::move(bins)) {
  // Noise of less information is left to the halves, which measure it well.
  constexpr double kSlight = 0.01;
  std::vector<double> information(objective.prior.size());
  for (int b = 0; b < shrunk_.rows(); ++b) {
    const double weight = objective.Weight(shrunk_.row(b));
    for (const Matrix& deviation : deviations) {
      const std::span<const double> m = objective.Derivatives(deviation.row(b));
      for (const int j : variations) information[j] += weight * m[j] * m[j];
    }
  }
  for (int j = 0; j < objective.prior.size(); ++j) {
    if (information[j] > kSlight) {
      variations_.push_back(
          {j, std::vector<double>(objective.interest.size())});
    } else if (std::ranges::count(objective.interest, j) == 0) {
      others_.push_back(j);
    }
  }
  if (variations_.empty()) return;
  std::ranges::sort(variations_, {}, [&](const Variation& variation) {
    return std::pair(information[variation.parameter], variation.parameter);
  });
  widths_.assign(objective.prior.size(), 1);
  objective.prior.Apply(widths_);

  BinFit fit = FitWithoutVariations(shrunk_);
  for (Variation& variation : variations_) {
    for (const Matrix& deviation : deviations) {
      const auto [shifts, rest] =
          fit.SplitOf(DerivativesBy(objective, deviation, variation.parameter));
      for (size_t i = 0; i < shifts.size(); ++i) {
        variation.shift_noise[i] += shifts[i] * shifts[i];
      }
      variation.rest_noise += rest;
    }
    variation.borne_out = ShrinkAndAdd(variation, 1, fit, shrunk_);
  }
}

VariationNoise::Figures VariationNoise::LogSigmas(Matrix bins,
                                                  double times) const {
  const std::vector<double> raw = objective_.LogSigmas(bins);
  if (variations_.empty()) return {raw, raw};
  BinFit fit = FitWithoutVariations(bins);
  for (const Variation& variation : variations_) {
    ShrinkAndAdd(variation, times, fit, bins);
  }
  return {raw, objective_.LogSigmas(bins)};
}

void VariationNoise::Temper(Matrix& noise) const {
  for (const Variation& variation : variations_) {
    const int column = objective_.first_derivative() + variation.parameter;
    const double factor = std::sqrt(variation.borne_out);
    for (int b = 0; b < noise.rows(); ++b) noise(b, column) *= factor;
  }
}

VariationNoise::BinFit VariationNoise::FitWithoutVariations(
    const Matrix& bins) const {
  BinFit fit(objective_, widths_, bins);
  for (const int j : others_) {
    fit.AddNuisance(DerivativesBy(objective_, bins, j), widths_[j]);
  }
  return fit;
}

// Returns the multiple of the folds' noise that these bins bear out.
double VariationNoise::ShrinkAndAdd(const Variation& variation, double times,
                                    BinFit& fit, Matrix& bins) const {
  std::vector<double> m = DerivativesBy(objective_, bins, variation.parameter);
  const auto [shifts, rest] = fit.SplitOf(m);
  double share = times * variation.borne_out;
  const double noise = share * variation.rest_noise;
  if (rest < noise) share *= rest / noise;
  const double factor = ShrinkingFactor(rest, noise);
  for (double& derivative : m) derivative *= factor;
  for (size_t i = 0; i < shifts.size(); ++i) {
    const double own = ShrinkingFactor(shifts[i] * shifts[i],
                                       share * variation.shift_noise[i]);
    AddScaled((own - factor) * shifts[i], fit.signal(i), m);
  }
  const int column = objective_.first_derivative() + variation.parameter;
  for (int b = 0; b < bins.rows(); ++b) bins(b, column) = m[b];
  fit.AddNuisance(m, widths_[variation.parameter]);
  return share;
}

}  // namespace scorequant::design
