// Exact weighted k-means in one dimension, by dynamic programming (Gronlund et
// al. 2017, "Fast exact k-means, k-medians and Bregman divergence clustering in
// 1D"). Here the bins may have floors. lagrangian.h solves the problem if a bin
// cannot break them by growing, and branch_and_bound.h otherwise.

#ifndef SCOREQUANT_SOLVERS_INTERVALS_KMEANS_1D_H_
#define SCOREQUANT_SOLVERS_INTERVALS_KMEANS_1D_H_

#include <cstdint>

#include <span>
#include <vector>

#include "base/context.h"
#include "solvers/common/floors.h"
#include "solvers/intervals/sorted_values.h"

namespace scorequant {

struct Intervals {
  // The smallest and largest input value in each bin, ascending.
  std::vector<double> lowest;
  std::vector<double> highest;
  std::vector<double> means;
  double scatter = 0;  // sum w (v - bin mean)^2, from residuals.
};

// The rows are this process's alone, in scaled or whitened units. Weights are
// not negative, and rows without weight are skipped. Equal values stay
// together, so fewer than n_bins distinct ones give fewer bins. With `floors`,
// each bin must meet them and have a positive net weight, or it fails with
// kInfeasible. That search is slower, so try the free bins first.
Intervals BestIntervals(Context& context, std::span<const double> values,
                        std::span<const double> weights, int n_bins,
                        const Floors* floors = nullptr,
                        const OccupancyOfRows& occupancy = {});

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_INTERVALS_KMEANS_1D_H_
