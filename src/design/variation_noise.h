// Takes the simulation's noise out of the systematic variations.
//
// A variation adds a^2 / (1 + k) to the variance of an estimate, where a is the
// shift that it gives the estimate, and k the information that the data have on
// its parameter. Noise adds to both squares. It looks like a shape that the
// data can rule out, so the variation's true effect drops out of the error.
// Once noise is most of k, a half and the whole are fooled alike, and comparing
// them no longer measures that.
//
// So each variation is split into the part that mimics the parameters of
// interest and the rest, and each is scaled until its square has lost the mean
// square of its noise. No square falls below zero, so a variation that is all
// noise still adds to the error on average.

#ifndef SCOREQUANT_DESIGN_VARIATION_NOISE_H_
#define SCOREQUANT_DESIGN_VARIATION_NOISE_H_

#include <span>
#include <vector>

#include "solvers/cuts/objective.h"

namespace scorequant::design {

class VariationNoise {
 public:
  // Refers to the objective, whose prior holds no bins. `variations` are
  // parameters of no interest. The outer products of `deviations` add to the
  // covariance of the statistics in `bins`.
  VariationNoise(const cuts::Objective& objective,
                 std::span<const int> variations, Matrix bins,
                 std::span<const Matrix> deviations);

  // The statistics of those bins, with the variations shrunk.
  const Matrix& shrunk() const { return shrunk_; }

  // The figures of other statistics in those bins, whose noise has this many
  // times the variance: as they are, and with the variations shrunk.
  struct Figures {
    std::vector<double> raw;
    std::vector<double> shrunk;
  };
  Figures LogSigmas(Matrix bins, double times) const;

  // Scales noise that was drawn from the folds to what the bins bear out. Folds
  // overstate it if other files hold the same events without their numbers.
  void Temper(Matrix& noise) const;

 private:
  struct Variation {
    int parameter = 0;
    // The mean squares of its noise: in each a, and in k.
    std::vector<double> shift_noise;
    double rest_noise = 0;
    double borne_out = 1;  // The share of them that the bins show.
  };

  class BinFit;

  BinFit FitWithoutVariations(const Matrix& bins) const;
  double ShrinkAndAdd(const Variation& variation, double times, BinFit& fit,
                      Matrix& bins) const;

  const cuts::Objective& objective_;
  std::vector<double> widths_;  // Of each parameter's prior.
  // The least noisy come first. Each is split in the fit of those before it.
  std::vector<Variation> variations_;
  std::vector<int> others_;  // The remaining parameters of no interest.
  Matrix shrunk_;
};

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_VARIATION_NOISE_H_
