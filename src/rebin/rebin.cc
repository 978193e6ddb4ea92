#include "rebin/rebin.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "rebin/merge_workspace.h"
#include "rebin/noise.h"
#include "rebin/validation.h"
#include "solvers/cuts/edge_search.h"

namespace scorequant::rebin {
namespace {

// "'a', 'b' and 3 more".
std::string SomeOf(const std::vector<std::string>& names) {
  constexpr size_t kMost = 4;
  std::string text;
  for (size_t i = 0; i < names.size() && i < kMost; ++i) {
    text += Text(i > 0 ? ", " : "", Quoted(names[i]));
  }
  if (names.size() > kMost)
    text += Text(" and ", names.size() - kMost, " more");
  return text;
}

// The chosen channels whose bins may be merged.
std::vector<bool> OpenChannels(const Workspace& workspace,
                               std::vector<bool> chosen, Warnings& warnings) {
  for (size_t c = 0; c < chosen.size(); ++c) {
    const Channel& channel = workspace.channels[c];
    const std::string reason =
        chosen[c] ? WhyKeptApart(workspace, channel) : "";
    if (reason.empty()) continue;
    chosen[c] = false;
    warnings.push_back({"bins_kept_apart",
                        Text("the bins of the channel ", Quoted(channel.name),
                             " stay apart: ", reason,
                             ", so their sum would have no exact meaning")});
  }
  return chosen;
}

class Rebinner {
 public:
  Rebinner(const Workspace& workspace, Rebinning& result, Monitor& monitor)
      : workspace_(workspace),
        result_(result),
        request_(result.request),
        monitor_(monitor),
        smoothing_(std::ranges::any_of(workspace.channels, StatesErrors)
                       ? request_.smoothing
                       : 0),
        model_(ModelOf(workspace)),
        open_(OpenChannels(workspace, request_.chosen, result.warnings)),
        fit_(model_.parameters(), model_.Blocks(), monitor) {}

  void Run(const Workspace* validation) {
    if (validation != nullptr) {
      validation_ = About(kValidationRole, [&] {
        return ValidationFit(*validation, workspace_, result_.measurement,
                             request_.interest, monitor_);
      });
    }
    result_.original = Judge(fit_.Unmerged());
    RequireMeasured(result_.original,
                    ": it changes no yield, or free parameters change them "
                    "alike; fix or constrain the others");
    const int bins = request_.most_bins > 0 ? request_.most_bins : ChooseBins();
    Search(bins);
    result_.equal = Judge(EqualBins(fit_, open_, bins));
    Write(validation);
    AddWarnings();
  }

 private:
  WorkspaceModel ModelOf(const Workspace& workspace) const {
    return {workspace, workspace.measurements[request_.measurement],
            request_.interest, request_.floor_samples};
  }

  int MostBins(const Merging& channels) const {
    const bool none_open = std::ranges::count(open_, true) == 0;
    size_t most = 0;
    for (size_t c = 0; c < channels.size(); ++c) {
      if (open_[c] || none_open) most = std::max(most, channels[c].size() - 1);
    }
    return static_cast<int>(most);
  }

  JudgedMerging Judge(const Merging& merging) const {
    JudgedMerging judged;
    judged.merging = merging;
    judged.bins = MostBins(judged.merging);
    judged.in_sample = fit_.Sigmas(merging);
    if (validation_) judged.validated = validation_->Sigmas(judged.merging);
    for (int c = 0; c < std::ssize(merging); ++c) {
      if (!open_[c]) continue;
      const cuts::Objective layout = fit_.blocks()[c].Layout(request_.floors);
      const Matrix bins = cuts::SumBetween(fit_.blocks()[c].cells, merging[c]);
      for (int b = 0; b < bins.rows(); ++b) {
        if (layout.Allowed(bins.row(b))) continue;
        judged.channels_below_floors.push_back(c);
        break;
      }
    }
    return judged;
  }

  std::string ChannelsBelowFloors(const JudgedMerging& judged) const {
    std::vector<std::string> names;
    for (const int c : judged.channels_below_floors) {
      names.push_back(workspace_.channels[c].name);
    }
    return SomeOf(names);
  }

  void RequireMeasured(const JudgedMerging& judged, const char* cause) const {
    for (size_t i = 0; i < judged.in_sample.size(); ++i) {
      if (std::isfinite(judged.in_sample[i])) continue;
      Fail(Status::kRefused, "the parameter ", Quoted(request_.interest[i]),
           " cannot be measured", cause);
    }
  }

  int ChooseBins() const {
    const SearchPlan plan =
        PlanSearch(fit_, open_, cuts::kMostChosenBins, request_.floors);
    const JointFit blurred = Blurred(fit_, plan, smoothing_);
    const JointChoice choice =
        JointSearch(blurred, plan, monitor_)
            .Choose(cuts::kChoiceTolerance, false, request_.seed);
    return std::min(cuts::kMostChosenBins, MostBins(choice.merging));
  }

  std::vector<Block> Draw(Random& random) const {
    std::vector<Block> blocks;
    for (const Channel& channel : workspace_.channels) {
      blocks.push_back(model_.BlockOf(Fluctuated(channel, random)));
    }
    return blocks;
  }

  void Search(int bins) {
    const SearchPlan plan = PlanSearch(fit_, open_, bins, request_.floors);
    if (request_.floors_given) RequireFloors(plan);
    const bool cautious = smoothing_ > 0;
    const Method method =
        cautious ? ChooseMethod(
                       fit_, plan, smoothing_,
                       [&](Random& random) { return Draw(random); },
                       request_.seed, monitor_)
                 : Method::kPlainSearch;
    monitor_.Progress("search", 0.5);
    const JointFit seen =
        Blurred(fit_, plan, method == Method::kPlainSearch ? 0 : smoothing_);
    const JointSearch search(seen, plan, monitor_);
    const JointChoice choice = search.Choose(
        cuts::kUnhelpful * request_.tolerance, !cautious, request_.seed);
    result_.proved = choice.proved;
    result_.searched =
        method != Method::kEqualBins &&
        !(cautious && fit_.Loss(plan.start) + std::log1p(request_.tolerance) <
                          fit_.Loss(choice.merging) - cuts::kLossTie);
    if (choice.merging == plan.start) result_.searched = true;
    result_.chosen = Judge(result_.searched ? choice.merging : plan.start);
    RequireMeasured(result_.chosen,
                    " in so few bins; allow more, or lower the floors");
    AddCurve(seen, choice, bins, search.AffordableSweeps());
  }

  void RequireFloors(const SearchPlan& plan) const {
    const JudgedMerging start = Judge(plan.start);
    if (start.channels_below_floors.empty()) return;
    Fail(Status::kInfeasible, "no merging meets the floors in ",
         ChannelsBelowFloors(start),
         "; lower min_bin_effective_rows or min_bin_weight, or name the other "
         "channels in option 'channels'");
  }

  // Each block's cuts for fewer bins were found while the others had all of
  // theirs. Where that is affordable, they are adapted to each other.
  void AddCurve(const JointFit& seen, const JointChoice& choice, int bins,
                double affordable_sweeps) {
    constexpr int kCurveSweeps = 3;
    bins = std::min(bins, result_.original.bins);
    const bool adapt = affordable_sweeps >= kCurveSweeps * bins;
    for (int k = 1; k <= bins; ++k) {
      monitor_.Progress("search", 0.8 + 0.2 * k / bins);
      Merging merging = choice.merging;
      if (k < bins) {
        const SearchPlan plan = PlanSearch(fit_, open_, k, request_.floors);
        merging = plan.start;
        for (size_t s = 0; s < merging.size(); ++s) {
          const std::vector<cuts::Cuts>& known = choice.by_count[s];
          if (plan.most_bins[s] == 0 || known.empty()) continue;
          merging[s] =
              known[std::min<size_t>(plan.most_bins[s], known.size()) - 1];
        }
        if (adapt) {
          merging = JointSearch(seen, plan, monitor_)
                        .Descend(std::move(merging), kCurveSweeps);
        }
      }
      JudgedMerging point = Judge(merging);
      // The floors may allow no further bin.
      std::vector<JudgedMerging>& curve = result_.curve;
      if (!curve.empty() && point.merging == curve.back().merging) continue;
      curve.push_back(std::move(point));
    }
  }

  // The errors that are reported are those of the texts, read afresh.
  void Write(const Workspace* validation) {
    result_.workspace = MergeWorkspace(workspace_, result_.chosen.merging);
    const Workspace written = ReadWorkspace(result_.workspace);
    const WorkspaceModel model = ModelOf(written);
    const JointFit fit(model.parameters(), model.Blocks(), monitor_);
    result_.chosen.in_sample = fit.Sigmas(fit.Unmerged());
    RequireMeasured(result_.chosen, " in the merged bins; allow more");
    if (validation != nullptr) {
      result_.chosen.validated = About(kValidationRole, [&] {
        const std::string text =
            MergedLike(*validation, workspace_, result_.chosen.merging);
        const JointFit judge =
            ValidationFit(ReadWorkspace(text), written, result_.measurement,
                          request_.interest, monitor_);
        return judge.Sigmas(judge.Unmerged());
      });
    }
    result_.parameters = model.parameters();
    result_.shares = fit.SharesOf(fit.Unmerged());
    if (!fit.undetermined().empty()) {
      Warn("undetermined_parameters", "these bins do not determine ",
           SomeOf(fit.undetermined()), ", so a fit of the workspace may fail");
    }
    for (size_t c = 0; c < written.channels.size(); ++c) {
      const Channel& channel = written.channels[c];
      ChannelSummary& summary = result_.channels.emplace_back();
      summary.name = channel.name;
      summary.samples = NamesOf(channel.samples);
      for (const Sample& sample : channel.samples) {
        summary.signal.push_back(model.IsSignal(sample));
      }
      model_.BlockOf(workspace_.channels[c], &summary.original);
      const Matrix bins = model.BlockOf(channel, &summary.merged).cells;
      for (int b = 0; b < bins.rows(); ++b) {
        const double yield = bins(b, cuts::kFloorYield);
        summary.effective_rows.push_back(
            yield > 0 ? yield * yield / bins(b, cuts::kFloorVariance) : 0);
      }
    }
  }

  void Warn(const char* code, const auto&... parts) {
    result_.warnings.push_back({code, Text(parts...)});
  }

  // Other events would not give the same errors to so many digits.
  bool ValidatedOnItself() const {
    return std::ranges::equal(result_.original.in_sample,
                              result_.original.validated,
                              [](double own, double other) {
                                return std::abs(other / own - 1) < 1e-8;
                              });
  }

  void AddWarnings() {
    const JudgedMerging& chosen = result_.chosen;
    if (!chosen.channels_below_floors.empty()) {
      Warn("bins_below_floors", "no merging meets the floors in ",
           ChannelsBelowFloors(chosen),
           "; with too few simulated events in a bin, the errors cannot be "
           "trusted");
    }
    if (workspace_.measurements.size() > 1 && !request_.measurement_given) {
      Warn("first_measurement",
           "the bins were chosen for the first measurement, ",
           Quoted(result_.measurement), "; option 'measurement' names another");
    }
    if (!result_.searched) {
      Warn("baseline_returned",
           "the bins are equal ones: within the templates' noise, the search "
           "does not improve on them");
    }
    if (!validation_ || ValidatedOnItself()) {
      Warn("sigma_in_sample",
           "the templates that chose the bins also judged them, so their noise "
           "makes the error look too small; a validation workspace of other "
           "simulated events gives an unbiased figure");
    }
    for (size_t i = 0; i < chosen.validated.size(); ++i) {
      const double equal = result_.equal.validated[i];
      if (chosen.merging != result_.equal.merging &&
          chosen.validated[i] > equal * (1 + request_.tolerance)) {
        Warn("baseline_better", "on the validation workspace, equal bins give ",
             Quoted(request_.interest[i]), " an error of ", equal,
             " and these bins ", chosen.validated[i]);
      }
    }
  }

  const Workspace& workspace_;
  Rebinning& result_;
  const RebinRequest& request_;
  Monitor& monitor_;
  double smoothing_;  // 0 for templates without errors, which count as exact.
  WorkspaceModel model_;
  std::vector<bool> open_;
  JointFit fit_;  // With a block for each channel.
  std::optional<JointFit> validation_;
};

}  // namespace

Rebinning Rebin(const Workspace& workspace, const Workspace* validation,
                RebinRequest request, Monitor& monitor) {
  Rebinning result;
  result.measurement = workspace.measurements[request.measurement].name;
  result.request = std::move(request);
  Rebinner(workspace, result, monitor).Run(validation);
  return result;
}

}  // namespace scorequant::rebin
