// Ways to place bins before a descent. Each works on a cloud held whole.

#ifndef SCOREQUANT_PARTITION_SEEDING_H_
#define SCOREQUANT_PARTITION_SEEDING_H_

#include <cstdint>
#include <vector>

#include "numerics/context.h"
#include "numerics/random.h"
#include "partition/cloud.h"
#include "partition/descent.h"

namespace scorequant {

// Weighted k-means++: each mean is a row drawn in proportion to its weight
// times its squared distance from the nearest one so far.
Matrix SpreadMeans(Monitor& monitor, const Cloud& cloud, int n_bins,
                   Random& random);

// The best intervals of the last coordinate, which for one parameter of
// interest is the efficient score. Nothing if it has too few distinct values.
std::optional<Layout> EfficientScoreIntervals(Context& context,
                                              const Cloud& cloud, int n_bins);

// Annealed soft assignment: shares each row among nearby bins, less and less.
// Sharing smooths away the small optima that single rows make.
void Anneal(Monitor& monitor, const Cloud& cloud, const Frame& frame,
            const Objective& objective, Layout& layout);

// Proposes to move one bin from where it is little missed to where rows are far
// from their mean.
class SwapProposer {
 public:
  SwapProposer(const Cloud& cloud, const Layout& layout,
               const Assignment& assignment);

  Layout Propose(Random& random) const;

 private:
  const Cloud& cloud_;
  const Layout& layout_;
  std::vector<int> bins_by_merging_cost_;
  std::vector<double> cumulative_scatter_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_SEEDING_H_
