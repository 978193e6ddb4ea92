// Bins under construction: means and a metric, in whitened coordinates.

#ifndef SCOREQUANT_PARTITION_LAYOUT_H_
#define SCOREQUANT_PARTITION_LAYOUT_H_

#include <vector>

#include "partition/cells.h"
#include "partition/frame.h"
#include "partition/metric.h"

namespace scorequant {

struct Layout {
  static Layout Around(Matrix means, Matrix metric);

  // Takes the means of these cells and moves the metric part of the way toward
  // theirs. Returns their objective, which is minus infinity if B is singular.
  double Follow(const Cells& cells, const Frame& frame,
                const Objective& objective, double metric_step);

  AffineRule Target() const { return NearestMeanRule(means, metric); }

  Matrix means;
  Matrix metric;

  // From the last descent: the rule that gave these means, its objective on
  // that cloud, and how the objective rose.
  AffineRule rule;
  double value = -kInfinity;
  std::vector<double> history;
};

}  // namespace scorequant

#endif  // SCOREQUANT_PARTITION_LAYOUT_H_
