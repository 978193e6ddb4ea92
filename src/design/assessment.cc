#include "design/assessment.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "design/sensitivity.h"

namespace scorequant::design {
namespace {

// A draw with fixed bins costs much less than a search.
constexpr int kDrawsPerResample = 4;

// The fit's estimate is linear in the counts and in the constraints' central
// values, so its variance is a sum over them.
void AddShares(const FitModel& model, const cuts::Objective& objective,
               Assessment& found) {
  const int q = static_cast<int>(model.interest.size());
  const cuts::CovarianceRoot root = objective.Posterior(found.statistics);
  found.parameter_shares = Matrix(q, root.size());
  for (int i = 0; i < q; ++i) {
    std::vector<double> covariances = root.Column(model.interest[i]);
    root.ApplyTransposed(covariances);
    const double variance = std::isinf(found.errors.in_sample[i])
                                ? kNoValue
                                : std::pow(found.errors.in_sample[i], 2);
    double data = 0;
    double simulation = 0;
    for (int b = 0; b < found.statistics.rows(); ++b) {
      const std::span<const double> bin = found.statistics.row(b);
      const double u =
          Dot(covariances, objective.Derivatives(bin)) * objective.Weight(bin);
      data += u * u * bin[cuts::kYield];
      simulation += u * u * objective.SimulationVariance(bin);
    }
    found.data_share.push_back(data / variance);
    found.simulation_share.push_back(simulation / variance);
    for (int j = 0; j < root.size(); ++j) {
      const double response = model.parameters[j].free ? 0 : covariances[j];
      found.parameter_shares(i, j) = response * response / variance;
    }
  }
}

std::vector<int> VariationsOf(const FitModel& model) {
  std::set<int> varied;
  for (const SampleModel& sample : model.samples) {
    for (const Effect& effect : sample.effects) {
      if (effect.type == ModifierType::kHistoSys)
        varied.insert(effect.parameter);
    }
  }
  for (const int parameter : model.interest) varied.erase(parameter);
  return {varied.begin(), varied.end()};
}

}  // namespace

ErrorRatio CompareErrors(const Errors& a, const Errors& b) {
  const std::vector<double> spreads =
      SpreadOfDifference(a.fluctuations, b.fluctuations);
  ErrorRatio compared;
  for (size_t i = 0; i < a.forecast.size(); ++i) {
    compared.ratio.push_back(a.forecast[i] / b.forecast[i]);
    compared.uncertainty.push_back(compared.ratio[i] *
                                   std::sqrt(spreads[i] * spreads[i] +
                                             a.correction_variance[i] +
                                             b.correction_variance[i]));
  }
  return compared;
}

int Proposal::FirstBin(int channel) const {
  int first = 0;
  for (int c = 0; c < channel; ++c) first += BinsOf(rules[c]);
  return first;
}

Assessor::Assessor(const FitModel& model, const std::vector<bool>& counted,
                   const Floors& floors, uint64_t seed, int resamples)
    : model_(model),
      map_(model, counted),
      variations_(VariationsOf(model)),
      floors_(floors),
      seed_(seed),
      resamples_(resamples) {}

cuts::Objective Assessor::ObjectiveFor(const Matrix& bins,
                                       std::vector<double>* free_errors) const {
  cuts::Objective objective;
  objective.floors = floors_;
  objective.interest = model_.interest;
  std::vector<bool> free;
  for (const Parameter& parameter : model_.parameters) {
    free.push_back(parameter.free);
  }
  std::vector<double> errors = objective.SetPrior(free, bins);
  if (free_errors != nullptr) *free_errors = std::move(errors);
  return objective;
}

std::vector<Optimism> Assessor::SelectionOf(Context& context,
                                            const cuts::Objective& objective,
                                            const HalfSearch& search,
                                            const FoldedCells& others) const {
  return MeasureSelection(context, objective, variations_, search, others,
                          seed_, resamples_);
}

Errors Assessor::ErrorsOf(const FoldedCells& bins,
                          const Optimism& selection) const {
  const Matrix whole = bins.Whole();
  std::vector<double> free_errors;
  const cuts::Objective objective = ObjectiveFor(whole, &free_errors);
  const std::vector<double> logs = objective.LogSigmas(whole);
  TemplateNoise noise = MeasureTemplateNoise(
      objective, variations_, bins, seed_, kDrawsPerResample * resamples_);
  const std::vector<double> spreads =
      SpreadOfDifference(noise.fluctuations, {});
  const std::vector<double> unseen = UnseenRowVariance(objective, bins);
  Errors errors;
  for (size_t i = 0; i < logs.size(); ++i) {
    double correction = noise.optimism.mean[i];
    double variance = noise.optimism.variance[i];
    if (!selection.mean.empty()) {
      correction += selection.mean[i];
      variance += selection.variance[i];
    }
    const bool determined = !std::isinf(free_errors[objective.interest[i]]);
    errors.in_sample.push_back(determined ? std::exp(logs[i]) : kInfinity);
    // Halves of a handful of rows can say anything, so no more is promised
    // than the templates themselves give.
    errors.forecast.push_back(errors.in_sample[i] *
                              std::exp(std::max(correction, 0.0)));
    errors.uncertainty.push_back(
        errors.forecast[i] *
        std::sqrt(spreads[i] * spreads[i] + unseen[i] + variance));
    errors.correction_variance.push_back(variance);
  }
  errors.fluctuations = std::move(noise.fluctuations);
  return errors;
}

Assessment Assessor::Assess(Proposal proposal, BinSums sums,
                            const Optimism& selection) const {
  Assessment found;
  found.method = std::move(proposal.method);
  found.rules = std::move(proposal.rules);
  found.slot_sums = std::move(sums.slots);
  found.statistics = map_.Of(found.slot_sums);
  const cuts::Objective objective =
      ObjectiveFor(found.statistics, &found.free_errors);
  for (int b = 0; b < found.statistics.rows(); ++b) {
    if (!objective.Allowed(found.statistics.row(b))) {
      found.bins_below_floors.push_back(b);
    }
  }
  found.errors = ErrorsOf(sums.folded, selection);
  AddShares(model_, objective, found);
  for (size_t i = 0; i < model_.interest.size(); ++i) {
    const int parameter = model_.interest[i];
    const double sigma = found.errors.in_sample[i];
    Sensitivity sensitivity;
    if (model_.parameters[parameter].type == ModifierType::kNormFactor &&
        std::isfinite(sigma)) {
      sensitivity = FindSensitivity(model_, found.slot_sums, objective.prior,
                                    parameter, sigma);
    }
    found.significance.push_back(sensitivity.significance);
    found.limit.push_back(sensitivity.limit);
  }
  return found;
}

}  // namespace scorequant::design
