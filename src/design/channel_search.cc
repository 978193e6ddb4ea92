#include "design/channel_search.h"

#include <algorithm>
#include <utility>

#include "design/diagnosis.h"

namespace scorequant::design {
namespace {

class Planner {
 public:
  Planner(Context& context, const Assessor& assessor, const Regions& regions,
          Design& design)
      : context_(context),
        assessor_(assessor),
        regions_(regions),
        design_(design),
        count_(static_cast<int>(regions.size())),
        bins_(count_),
        searched_(count_),
        selections_(count_) {
    Matrix all;
    for (int c = 0; c < count_; ++c) {
      const std::optional<RuleKind>& given = design.channels[c].given;
      if (count_ > 1 && given && regions[c]->Exact(*given)) {
        bins_[c] = regions[c]->Sum(context.monitor(), {*given}).front().folded;
      }
      known_.push_back(bins_[c].parts.empty() || design.channels[c].search
                           ? regions[c]->RoughBins()
                           : bins_[c].Whole());
      all = Stacked(all, known_.back());
    }
    objective_ = assessor.ObjectiveFor(all);
  }

  void Run() {
    context_.monitor().Progress("search", 0);
    Settle();
    Proposal chosen{design_.searched() ? "search" : "given", {}};
    design_.proved = design_.searched() && count_ == 1;
    for (int c = 0; c < count_; ++c) chosen.rules.push_back(Choose(c));
    design_.plan.proposals = {std::move(chosen)};
    for (int c = 0; c < count_; ++c) AddSelection(c);
    for (int c = 0; c < count_; ++c) {
      if (!design_.channels[c].given) AddCurve(c);
    }
    context_.monitor().Poll();
    AddBaselines();
  }

 private:
  cuts::Objective ObjectiveOf(int channel) const {
    cuts::Objective objective = objective_;
    for (int c = 0; c < count_; ++c) {
      if (c != channel) objective.prior = objective.Posterior(known_[c]);
    }
    return objective;
  }

  // Calls search(objective, request) if the channel has a search.
  void WithSearch(int channel, const auto& search) const {
    const ChannelDesign& task = design_.channels[channel];
    if (!task.search) return;
    const DesignRequest& request = design_.request;
    cuts::Objective objective = ObjectiveOf(channel);
    objective.floors = task.search->floors;
    const Matrix all = AllRows(channel);
    if (task.given && !objective.Allowed(all.row(0))) objective.floors = {};
    if (!objective.Allowed(all.row(0))) return;
    search(objective,
           SearchRequest{task.shape,
                         {task.search->most_bins, task.search->smoothing,
                          request.tolerance, request.seed}});
  }

  Matrix AllRows(int channel) const {
    const Matrix rough = regions_[channel]->RoughBins();
    return cuts::SumBetween(rough, {0, rough.rows()});
  }

  // Cheap rounds, so that each full search sees about the others' final bins.
  void Settle() {
    constexpr int kRounds = 2;
    const auto searches = std::ranges::count_if(
        design_.channels,
        [](const ChannelDesign& task) { return task.search.has_value(); });
    for (int turn = 0; searches > 1 && turn < kRounds * count_; ++turn) {
      const int c = turn % count_;
      WithSearch(c, [&](const cuts::Objective& objective,
                        const SearchRequest& request) {
        known_[c] = regions_[c]->Try(context_.monitor(), objective, request);
      });
    }
  }

  RuleKind Choose(int channel) {
    const ChannelDesign& task = design_.channels[channel];
    Searched& found = searched_[channel];
    WithSearch(channel, [&](const cuts::Objective& objective,
                            const SearchRequest& request) {
      found = regions_[channel]->Search(context_.monitor(), objective, request);
    });
    if (found.rules.empty()) {
      if (task.given) return *task.given;
      FailOnFloors(design_.model->channels[channel], design_.request.floors,
                   AllRows(channel).row(0));
    }
    if (task.given) {
      const auto larger = std::ranges::upper_bound(
          found.rules, BinsOf(*task.given), {}, BinsOf);
      found.chosen =
          std::max(0, static_cast<int>(larger - found.rules.begin()) - 1);
    }
    design_.proved &= found.proved;
    if (count_ > 1) {
      bins_[channel] = found.folded(found.chosen);
      known_[channel] = bins_[channel].Whole();
    }
    return task.given.value_or(found.rules[found.chosen]);
  }

  // Given bins that wait for another pass are known only roughly, and count as
  // free of noise.
  FoldedCells OtherBins(int channel) const {
    const int parts =
        PartCount(static_cast<int>(design_.model->samples.size()));
    BinSums others{{},
                   {std::vector(parts, Matrix(0, known_[channel].columns()))}};
    for (int c = 0; c < count_; ++c) {
      if (c == channel) continue;
      Matrix part = known_[c];
      for (double& sum : part.values()) sum /= parts;
      others.Append({{},
                     bins_[c].parts.empty()
                         ? FoldedCells{std::vector(parts, part)}
                         : bins_[c]});
    }
    return std::move(others.folded);
  }

  void AddSelection(int channel) {
    const Searched& found = searched_[channel];
    if (found.rules.empty()) return;
    selections_[channel] = assessor_.SelectionOf(
        context_, objective_, found.on_half, OtherBins(channel));
    design_.plan.selection.Add(selections_[channel][found.chosen]);
  }

  void AddCurve(int channel) {
    const BinSums others{{}, OtherBins(channel)};
    Optimism their_selection;
    for (int c = 0; c < count_; ++c) {
      if (c != channel && !selections_[c].empty())
        their_selection.Add(selections_[c][searched_[c].chosen]);
    }
    const Searched& found = searched_[channel];
    std::vector<CurvePoint>& curve = design_.channels[channel].curve;
    curve.resize(found.rules.size());
    context_.ForEach(std::ssize(curve), [&](int64_t k, int /*worker*/) {
      BinSums all = others;
      all.Append({{}, found.folded(static_cast<int>(k))});
      Optimism selection = their_selection;
      selection.Add(selections_[channel][k]);
      curve[k] = {found.rules[k], assessor_.ErrorsOf(all.folded, selection)};
    });
  }

  // Number i takes the i-th baseline of each channel, or its first.
  void AddBaselines() {
    constexpr int kMostBins = 1024;
    const std::vector<RuleKind> chosen = design_.plan.proposals.front().rules;
    std::vector<std::vector<NamedRule>> own(count_);
    size_t most = 0;
    for (int c = 0; c < count_; ++c) {
      const ChannelDesign& task = design_.channels[c];
      if (task.fixed) continue;
      const int asked = task.search && !task.given ? task.search->most_bins : 0;
      own[c] = regions_[c]->Baselines(
          ObjectiveOf(c), task.shape,
          asked > 0 ? std::min(asked, kMostBins) : BinsOf(chosen[c]));
      most = std::max(most, own[c].size());
    }
    for (size_t i = 0; i < most; ++i) {
      Proposal baseline{"", chosen};
      Names names;
      for (int c = 0; c < count_; ++c) {
        if (own[c].empty()) continue;
        const NamedRule& rule = own[c][i < own[c].size() ? i : 0];
        baseline.rules[c] = rule.kind;
        if (std::ranges::count(names, rule.name) > 0) continue;
        baseline.method += Text(names.empty() ? "" : "+", rule.name);
        names.push_back(rule.name);
      }
      design_.plan.proposals.push_back(std::move(baseline));
    }
  }

  Context& context_;
  const Assessor& assessor_;
  const Regions& regions_;
  Design& design_;
  int count_;
  cuts::Objective objective_;
  // For each channel:
  std::vector<Matrix> known_;  // The statistics of its bins so far.
  std::vector<FoldedCells>
      bins_;  // Its final ones, if there are several channels.
  std::vector<Searched> searched_;
  std::vector<std::vector<Optimism>> selections_;  // For each rule searched.
};

}  // namespace

void PlanBins(Context& context, const Assessor& assessor,
              const Regions& regions, Design& design) {
  Planner(context, assessor, regions, design).Run();
}

}  // namespace scorequant::design
