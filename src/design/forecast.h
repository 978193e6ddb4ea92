// The error that independent simulation would give, from halves of this one.
//
// The in-sample error is too small for two reasons. Noise in the templates
// looks like a difference of shapes that the fit could use, and the search
// picks bins where the noise helps. Both are measured on half-samples, and
// carried to the whole.
//
// This is the correction for optimism by resampling, as in `validate` of
// Harrell's R package rms, with variances by half-sample replication (Valliant,
// Limitations of Balanced Half Sampling, 1995). Halves take the bootstrap's
// place, since sums in folds can be halved but not drawn row by row. They are
// random and not balanced.
//
// The truth that is aimed at is the error of the same bins with exact
// templates, and with the simulation's error of this sample's size.
//
// Figures are logarithms of errors, one for each parameter of interest.

#ifndef SCOREQUANT_DESIGN_FORECAST_H_
#define SCOREQUANT_DESIGN_FORECAST_H_

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "design/sums.h"
#include "solvers/cuts/intervals.h"

namespace scorequant::design {

// A part is one fold of one group of samples. Groups are independent, so each
// is halved in its own way.
int PartCount(int samples);
int PartOf(int sample, int fold);
// Whether a half takes each part. Draws 2r and 2r + 1 are complements.
std::vector<bool> PartsOfHalf(int parts, uint64_t seed, int draw);

Matrix Stacked(const Matrix& above, const Matrix& below);

// The statistics of some cells, apart for each part.
struct FoldedCells {
  // Twice the statistics of the parts of a half.
  Matrix Half(uint64_t seed, int draw) const;
  Matrix Whole() const;
  FoldedCells Between(const cuts::Cuts& cuts) const;
  // One for each fold. Their outer products add to the whole's covariance.
  std::vector<Matrix> Deviations() const;

  std::vector<Matrix> parts;
};

// What to add to an in-sample figure, and the variance of that correction.
struct Optimism {
  void Add(const Optimism& other);  // This may be empty.

  std::vector<double> mean;
  std::vector<double> variance;
};

struct TemplateNoise {
  Optimism optimism;
  // Draws x interest: how the figure would differ with other simulation. Draws
  // are paired between any bins of the same rows.
  Matrix fluctuations;
};
TemplateNoise MeasureTemplateNoise(const cuts::Objective& objective,
                                   std::span<const int> variations,
                                   const FoldedCells& bins, uint64_t seed,
                                   int draws);

// The variance of each figure that no half can show, since it comes from rows
// that were not drawn. Other simulation has, on average, one row of a sample
// beyond the most extreme of this one. So for each group of samples that the
// floors count, this is the squared effect of one more row, in the bin that the
// fit weighs next above all those that the group reaches.
std::vector<double> UnseenRowVariance(const cuts::Objective& objective,
                                      const FoldedCells& bins);

// A search that can be repeated on halves.
struct HalfSearch {
  using Visit = std::function<void(int binning, const FoldedCells& bins)>;

  // Searches on the half of a draw. For each of the whole's binnings that the
  // half can match, it visits all rows in the half's bins.
  std::function<void(int draw, const Visit& visit)> run;
  int count = 0;  // Of those binnings.
  // Multiplies the optimism, where it does not fall as one over the rows.
  double factor = 1;
};

// For each of the search's binnings, in a fit with the `others` channels' bins.
std::vector<Optimism> MeasureSelection(Context& context,
                                       const cuts::Objective& objective,
                                       std::span<const int> variations,
                                       const HalfSearch& search,
                                       const FoldedCells& others, uint64_t seed,
                                       int draws);

// The root mean square of each column of a - b. `b` may be empty.
std::vector<double> SpreadOfDifference(const Matrix& a, const Matrix& b);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_FORECAST_H_
