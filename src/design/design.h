// From sums to bins, with all that is reported about them.

#ifndef SCOREQUANT_DESIGN_DESIGN_H_
#define SCOREQUANT_DESIGN_DESIGN_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "design/assessment.h"
#include "design/training_rows.h"

namespace scorequant::design {

struct DesignRequest {
  int most_bins = 0;  // 0 lets the search choose.
  std::optional<Shape> shape;
  // To assess, with no search: edges of the one channel, as SplitEdges takes
  // them, or rules.
  std::optional<std::vector<double>> edges;
  std::vector<Rule> rules;
  Floors floors;
  std::vector<int> floor_samples;  // By default all but the signals.
  double smoothing = 1;
  double tolerance = 0;
  int resamples = 0;
  uint64_t seed = 0;
  // Earlier searches on thinned rows, whose bins broke a floor on all rows.
  int attempts = 0;
};

// The best bins of a channel for one number of them.
struct CurvePoint {
  RuleKind rule;
  Errors errors;
};

struct ChannelDesign {
  std::optional<RuleKind> given;
  bool fixed = false;          // The analysis gave it.
  std::optional<Rule> loaded;  // The caller gave it as a rule.
  // With given bins, the search only measures what they gain on these rows.
  std::optional<SearchSettings> search;
  Shape shape = Shape::kEdges;
  RowIdentity rows;
  std::vector<CurvePoint> curve;
  Drawing drawing;
};

// The bins to assess. The first are the design's, and the others baselines.
struct Plan {
  std::vector<Proposal> proposals;
  Optimism selection;  // Of the first.
};

struct Design {
  bool searched() const;
  bool finished() const { return first_pass == nullptr; }

  std::shared_ptr<const FitModel> model;
  DesignRequest request;  // With its defaults filled in.
  std::vector<ChannelDesign> channels;
  Plan plan;
  // Kept until another pass has given the exact yields of the plan's bins.
  std::shared_ptr<const Sums> first_pass;

  Assessment chosen;
  std::vector<Assessment> baselines;
  bool proved = false;
  double searched_share = 1;
  std::optional<TrainingRows> training_rows;  // For given rules.
  std::vector<int64_t> sample_rows;
  uint64_t fingerprint = 0;  // Of the nominal rows, in any order.
  Warnings warnings;
};

Design MakeDesign(Context& context, const Sums& sums, DesignRequest request);

// For a design that is not finished: the empty sums of its next pass, and the
// design that follows once they are filled.
Sums NextPass(const Design& design);
Design ResumeDesign(Context& context, const Design& design, const Sums& sums);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_DESIGN_H_
