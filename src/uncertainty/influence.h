// The algebra of one observation's effect on the retained information.
//
// Take a row of score s and weight w in a bin of mean c and weight W, with
// r = s - c. Raising w gives dF = s s' and dB = s s' - r r'. Deleting the row
// gives F - w s s' and B - w s s' + kappa r r', with kappa = w W / (W - w).

#ifndef SCOREQUANT_UNCERTAINTY_INFLUENCE_H_
#define SCOREQUANT_UNCERTAINTY_INFLUENCE_H_

#include <span>
#include <vector>

#include "information/whitened_bins.h"
#include "uncertainty/interval.h"

namespace scorequant {

// In scaled units.
struct Observation {
  int bin = 0;
  double weight = 0;
  double kappa = 0;  // Zero if it is alone in its bin.
};

// What is taken from a frame, where F = I and B is diagonal.
enum class Functional {
  kLogRetained,  // log det F^-1 B
  kLogBinned,    // log det B
  kTrace,        // tr F^-1 B
};

// The first few whitened coordinates, turned so that B is diagonal. Formulas
// use the lost fractions as summed from residuals, never 1 less the retained
// ones, so they keep their digits when almost nothing is lost.
class DiagonalFrame {
 public:
  DiagonalFrame(const WhitenedBins& bins, int size);

  double LogRetained() const;  // log det F^-1 B
  double LostTrace() const;    // tr F^-1 (F - B)

  // The change of kLogRetained or kTrace on taking `part`, in scaled units,
  // from both F and B.
  double ChangeWithout(Functional functional, const Matrix& part) const;

  // Adds `factor` times each observation's effect. Row i of `residuals` is its
  // r, in scaled units.
  void AddEffects(Functional functional, double factor, const Matrix& residuals,
                  std::span<const Observation> observations,
                  std::span<Effect> effects) const;

 private:
  Effect OnTrace(std::span<const double> residual, Observation row) const;
  Effect OnDeterminant(Functional functional, std::span<const double> residual,
                       Observation row) const;

  Matrix axes_;  // Columns x size.
  Matrix means_;
  std::vector<double> kept_;
  std::vector<double> inverse_kept_;
  std::vector<double> lost_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_UNCERTAINTY_INFLUENCE_H_
