// Recognises labels that were fitted to their rows, from those rows alone.
//
// A converged fit puts every row with the nearest of the sample's own bin
// means, and no move of one row gains. Labels that were fixed beforehand are so
// stable only by chance, because the means are noisy. A row's margin is what
// its best move loses, per unit weight, and a bin's chance is about the least
// margin of its rows, in standard deviations of that noise.

#ifndef SCOREQUANT_EVALUATE_FITTED_LABELS_H_
#define SCOREQUANT_EVALUATE_FITTED_LABELS_H_

#include <span>
#include <vector>

#include "base/context.h"
#include "evaluate/score_sums.h"
#include "numerics/matrix.h"
#include "solvers/common/metric.h"
#include "table/labels.h"
#include "table/scaling.h"
#include "table/table.h"

namespace scorequant {

// How the rows lie among the means, in each metric. Batches can be merged.
struct Margins {
  // With r a row's distance from its own mean, and one entry for each bin.
  struct InMetric {
    bool unstable = false;         // Then the rest is incomplete.
    std::vector<double> noise;     // The sum of w^2 r^2.
    std::vector<double> nearness;  // The largest (r / margin)^2.
  };

  // Either may be empty.
  void Merge(const Margins& other);

  std::vector<InMetric> metrics;
};

class FittedLabelsTest {
 public:
  explicit FittedLabelsTest(const ScoreSums& sums);

  // Stops at the first row that should move. Collective.
  Margins Sum(Context& context, const Table& table, const Labels& labels) const;

  // `margins` cover all rows of the sums, or none.
  bool Recognises(const Margins& margins) const;

 private:
  // z = map (s - anchor) takes scaled scores to where the metric is Euclidean.
  struct Geometry {
    Metric metric;
    Matrix map;
    Matrix means;
  };

  // False if the row at z should move. Otherwise it counts in `noise` and in
  // `nearness`, which are those of its bin.
  bool Stays(const Geometry& geometry, std::span<const double> z, int bin,
             double w, double squared_weight, double& noise,
             double& nearness) const;

  Margins::InMetric SumIn(const Geometry& geometry, Context& context,
                          const Table& table, const Labels& labels) const;

  std::vector<Geometry> geometries_;
  std::vector<double> bin_weights_;
  Scaling scaling_;
  std::vector<double> anchor_;
};

}  // namespace scorequant

#endif  // SCOREQUANT_EVALUATE_FITTED_LABELS_H_
