// What a fit with some bins is expected to give.

#ifndef SCOREQUANT_DESIGN_ASSESSMENT_H_
#define SCOREQUANT_DESIGN_ASSESSMENT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "design/region.h"

namespace scorequant::design {

// Lists and rows follow the parameters of interest.
struct Errors {
  std::vector<double> in_sample;
  std::vector<double> forecast;
  std::vector<double> uncertainty;  // Of the forecast.
  // For comparisons on the same rows, in the logarithm of the error.
  Matrix fluctuations;
  std::vector<double> correction_variance;
};

struct ErrorRatio {
  std::vector<double> ratio;
  std::vector<double> uncertainty;
};
ErrorRatio CompareErrors(const Errors& a, const Errors& b);

// Bins for every channel, and where they came from.
struct Proposal {
  int FirstBin(int channel) const;

  std::string method;
  std::vector<RuleKind> rules;
};

// Bins are those of all channels, one channel after another.
struct Assessment : Proposal {
  Matrix slot_sums;
  Matrix statistics;
  std::vector<int32_t> bins_below_floors;
  // Of each free parameter. The constrained ones have no value.
  std::vector<double> free_errors;
  Errors errors;
  // Shares of the in-sample variance, which sum to 1.
  std::vector<double> data_share;
  std::vector<double> simulation_share;
  Matrix parameter_shares;
  std::vector<double> significance;  // In-sample, as is the limit.
  std::vector<double> limit;
};

// Judges bins, all by the same model, floors and draws.
class Assessor {
 public:
  // Without `resamples`, forecasts are the in-sample errors.
  Assessor(const FitModel& model, const std::vector<bool>& counted,
           const Floors& floors, uint64_t seed, int resamples);

  const StatisticsMap& map() const { return map_; }

  // With a prior that suits these bins.
  cuts::Objective ObjectiveFor(
      const Matrix& bins, std::vector<double>* free_errors = nullptr) const;

  // What a search gains from the noise, beside the bins of other channels.
  std::vector<Optimism> SelectionOf(Context& context,
                                    const cuts::Objective& objective,
                                    const HalfSearch& search,
                                    const FoldedCells& others) const;

  // `selection` is empty for bins that no search chose on these rows.
  Errors ErrorsOf(const FoldedCells& bins, const Optimism& selection) const;

  Assessment Assess(Proposal proposal, BinSums sums,
                    const Optimism& selection) const;

 private:
  const FitModel& model_;
  StatisticsMap map_;
  std::vector<int> variations_;  // Of no interest, and with a histosys.
  Floors floors_;
  uint64_t seed_;
  int resamples_;
};

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_ASSESSMENT_H_
