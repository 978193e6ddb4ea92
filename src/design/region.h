// The rows of one channel, as a search and an assessment see them.

#ifndef SCOREQUANT_DESIGN_REGION_H_
#define SCOREQUANT_DESIGN_REGION_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "design/fine_cells.h"
#include "design/forecast.h"
#include "design/picture.h"
#include "design/yields.h"
#include "solvers/cuts/feature_rows.h"

namespace scorequant::design {

// The sums in some bins, or in those of several channels one after another.
struct BinSums {
  void Append(const BinSums& other);

  Matrix slots;
  FoldedCells folded;
};

// The statistics between cuts of the fine cells.
FoldedCells FoldedBetween(const FineCells& fine, const StatisticsMap& map,
                          const Cuts& cuts);

struct NamedRule {
  std::string name;
  RuleKind kind;
};

struct SearchRequest {
  Shape shape = Shape::kEdges;
  cuts::ShapeRequest bins;
};

struct Searched {
  std::vector<RuleKind> rules;  // Of ever more bins.
  int chosen = 0;
  bool proved = false;
  // Both refer to the region. The second gives the bins of one of the rules.
  HalfSearch on_half;
  std::function<FoldedCells(int)> folded;
};

class Region {
 public:
  virtual ~Region() = default;

  // The slots of all rows.
  virtual const std::vector<double>& totals() const = 0;
  // The least share of a stream's rows that it holds.
  virtual double share() const { return 1; }
  // The statistics of bins that keep about as much as good ones would.
  virtual Matrix RoughBins() const = 0;

  // For both, all rows as one bin must meet the objective's floors. The first
  // is cheap, and returns the statistics of its bins.
  virtual Matrix Try(Monitor& monitor, const cuts::Objective& objective,
                     const SearchRequest& request) const = 0;
  virtual Searched Search(Monitor& monitor, const cuts::Objective& objective,
                          const SearchRequest& request) const = 0;

  // Common practice for that shape, with about that many bins.
  virtual std::vector<NamedRule> Baselines(const cuts::Objective& objective,
                                           Shape shape, int bins) const = 0;

  // Whether Sum gives that rule's sums of all rows exactly.
  virtual bool Exact(const RuleKind& rule) const = 0;
  virtual std::vector<BinSums> Sum(
      Monitor& monitor, const std::vector<RuleKind>& rules) const = 0;

  virtual Drawing Draw(Monitor& monitor, const RuleKind& rule) const = 0;
};

// Each refers to the sums and the map. `layout` needs no prior.
std::unique_ptr<Region> MakeEdgeRegion(const Sums& sums, int channel,
                                       const StatisticsMap& map,
                                       const cuts::Objective& layout,
                                       int most_bins);
std::unique_ptr<Region> MakeRowRegion(const Sums& sums, int channel,
                                      const StatisticsMap& map,
                                      const cuts::Objective& layout);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_REGION_H_
