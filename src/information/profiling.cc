#include "information/profiling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/linear_algebra.h"

namespace scorequant {
namespace {

Matrix WhitenedSchur(const Matrix& retained, int nuisance_rank) {
  const int n = nuisance_rank;
  const int k = retained.rows() - n;
  const Matrix inverse = InverseOfDefinite(Block(retained, 0, 0, n, n)).value();
  return Sum(Block(retained, n, n, k, k),
             Congruence(inverse, Block(retained, 0, n, n, k)), -1);
}

// Scores are s = F T y, so the efficient scores are E' y_interest, where E' is
// the part of F T in the rows and the coordinates of interest.
Matrix EfficientLoadings(const WhitenedBins& bins,
                         std::span<const int> interest) {
  const Matrix loadings = Product(bins.unbinned, bins.whitening.transform);
  const int k = bins.whitening.interest_rank();
  Matrix efficient(k, static_cast<int>(interest.size()));
  for (int i = 0; i < efficient.columns(); ++i) {
    for (int j = 0; j < k; ++j) {
      efficient(j, i) = loadings(interest[i], bins.whitening.nuisance_rank + j);
    }
  }
  return efficient;
}

}  // namespace

double SmallestNuisanceFraction(const Matrix& retained, int nuisance_rank) {
  if (nuisance_rank == 0) return 1;
  return SymmetricEigen(Block(retained, 0, 0, nuisance_rank, nuisance_rank))
      .values.front();
}

double BinNoise(std::span<const double> weights,
                std::span<const double> squared_weights) {
  double noise = 0;
  for (size_t b = 0; b < weights.size(); ++b) {
    if (weights[b] > 0) noise += squared_weights[b] / weights[b];
  }
  return noise / std::accumulate(weights.begin(), weights.end(), 0.0);
}

double NuisanceMargin(const Matrix& retained, int nuisance_rank, double noise) {
  const double fraction = SmallestNuisanceFraction(retained, nuisance_rank);
  return fraction < 1 ? fraction / ((1 - fraction) * noise) : kInfinity;
}

Matrix RawSlopes(Matrix slopes, const Scaling& scaling,
                 std::span<const int> interest) {
  for (int j = 0; j < slopes.rows(); ++j) {
    for (int k = 0; k < slopes.columns(); ++k) {
      slopes(j, k) = std::ldexp(slopes(j, k),
                                std::ilogb(scaling.columns[j]) -
                                    std::ilogb(scaling.columns[interest[k]]));
    }
  }
  return slopes;
}

Profile ProfileBins(const BinSums& sums, const WhitenedBins& bins,
                    std::span<const int> interest, bool too_few_bins,
                    Warnings& warnings) {
  const int k = static_cast<int>(interest.size());
  const int nuisance_rank = bins.whitening.nuisance_rank;
  Profile profile;
  if (bins.whitening.interest_rank() != k) {
    warnings.push_back({"unidentified",
                        "even the unbinned scores do not determine every "
                        "parameter of interest, so nothing can be profiled"});
    return profile;
  }

  Scaling scaling{{}, sums.scaling.weight};
  for (const int j : interest) {
    scaling.columns.push_back(sums.scaling.columns[j]);
  }
  const Matrix loadings = EfficientLoadings(bins, interest);
  const auto to_raw = [&](const Matrix& whitened) {
    return scaling.RawInformation(Congruence(whitened, loadings));
  };
  profile.schur_unbinned = to_raw(Matrix::Identity(k));
  profile.slopes = RawSlopes(NuisanceSlopes(bins.unbinned, interest),
                             sums.scaling, interest);
  if (too_few_bins) {
    profile.retention = 0;
    return profile;
  }
  if (SmallestNuisanceFraction(bins.retained, nuisance_rank) <=
      kRankTolerance) {
    warnings.push_back({"nuisance_singular",
                        "the bins keep no information on some nuisance "
                        "direction, so the profiled retention is undefined"});
    return profile;
  }

  const Matrix schur = WhitenedSchur(bins.retained, nuisance_rank);
  profile.schur_binned = to_raw(schur);
  profile.log_retention = 0;
  for (const double fraction : SymmetricEigen(schur).values) {
    profile.log_retention +=
        fraction > kRankTolerance ? std::log(fraction) : -kInfinity;
  }
  profile.retention = std::exp(profile.log_retention / k);
  profile.nuisance_margin =
      NuisanceMargin(bins.retained, nuisance_rank,
                     BinNoise(sums.weights, sums.squared_weights));
  if (profile.nuisance_margin < kTrustedNuisanceMargin) {
    warnings.push_back(
        {"nuisance_noise",
         Text("the binned information on a nuisance direction is only ",
              profile.nuisance_margin,
              " times its sampling noise, so the profiled retention may not "
              "hold on fresh rows")});
  }
  return profile;
}

}  // namespace scorequant
