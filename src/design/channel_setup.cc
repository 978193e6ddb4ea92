#include "design/channel_setup.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "design/channels.h"
#include "design/diagnosis.h"
#include "design/shape_search.h"
#include "table/names.h"

namespace scorequant::design {
namespace {

void RequireSuitableRule(const Rule& rule, const Channel& channel) {
  if (!rule.on_features()) {
    Fail(Status::kInvalidArgument,
         "a rule on scores cannot be judged on an analysis; give a rule from a "
         "design");
  }
  const Names& names = rule.description.column_names;
  const auto places = MatchAllNames(names, channel.on, Likeness::kAnyCase);
  if (rule.n_inputs() != std::ssize(channel.on) || !places ||
      !std::ranges::is_sorted(*places)) {
    Fail(Status::kInvalidArgument, "the rule takes ",
         names.empty() ? Counted(rule.n_inputs(), "feature")
                       : ListOfNames(names),
         ", but ", channel.Label(), " is on ", ListOfNames(channel.on),
         "; give the rule's columns as 'on', in their order");
  }
  if (rule.n_inputs() == 1 && !std::holds_alternative<GridRule>(rule.kind)) {
    Fail(Status::kInvalidArgument,
         "a rule on one feature must be of the kind 'grid'");
  }
}

void PlaceRules(Design& design) {
  const FitModel& model = *design.model;
  for (const Rule& rule : design.request.rules) {
    const int c = model.channels.size() == 1
                      ? 0
                      : FindName(rule.channel, model.ChannelNames(),
                                 "channel for the rule of");
    ChannelDesign& channel = design.channels[c];
    if (channel.loaded) {
      Fail(Status::kInvalidArgument, "two rules are given for ",
           model.channels[c].Label());
    }
    RequireSuitableRule(rule, model.channels[c]);
    channel.loaded = rule;
    channel.given = rule.kind;
    const TrainingRows found = Recognise(rule, channel.rows);
    design.training_rows =
        std::max(design.training_rows.value_or(found), found);
    if (found != TrainingRows::kNone && !rule.training_search.empty()) {
      channel.search = SearchSettings::FromNumbers(rule.training_search);
    }
  }
  if (std::ranges::none_of(design.channels, [](const ChannelDesign& own) {
        return own.search.has_value();
      })) {
    return;
  }
  design.warnings.push_back(
      {"rows_chose_rule",
       Text(design.training_rows == TrainingRows::kUnknown
                ? "these rows cannot be told apart from those that chose the "
                  "bins"
                : "these rows, or some of them, chose the bins",
            ", so they favour them; sigma_in_sample is too small, and ",
            design.request.resamples > 0 ? "sigma allows for that"
                                         : "so is sigma")});
}

void SetTask(const Channel& channel, const DesignRequest& request,
             ChannelDesign& task) {
  if (!task.given && channel.edges) {
    task.given = GridRule::Of(*channel.edges);
    task.fixed = true;
  }
  if (task.given) {
    task.shape = ShapeOfRule(*task.given);
    return;
  }
  if (!request.rules.empty()) {
    Fail(Status::kInvalidArgument, channel.Label(),
         " has neither a rule nor fixed 'edges'");
  }
  task.shape = ShapeFor(channel, request.shape);
  const double margin = std::pow(1.5, request.attempts);
  task.search = {channel.most_bins > 0 ? channel.most_bins : request.most_bins,
                 request.smoothing,
                 {request.floors.rows, margin * request.floors.weight,
                  margin * request.floors.effective_rows}};
}

void CountRows(const Sums& sums, Design& design) {
  const FitModel& model = *design.model;
  design.sample_rows.resize(model.samples.size());
  for (int c = 0; c < std::ssize(model.channels); ++c) {
    design.channels.emplace_back().rows = IdentityOfRows(sums, c);
    design.fingerprint += design.channels.back().rows.fingerprint;
    for (const StreamSums& own : sums.streams(c)) {
      const Stream& stream = model.streams[own.stream];
      if (stream.nominal) design.sample_rows[stream.sample] += own.rows;
    }
  }
}

}  // namespace

Design StartDesign(const Sums& sums, DesignRequest asked) {
  if (!sums.first_pass()) {
    Fail(Status::kInvalidArgument,
         "these sums are a later pass of a design, and can only resume that "
         "design");
  }
  RequireRows(sums);
  const FitModel& model = *sums.model();
  Design design;
  design.model = sums.model();
  design.warnings = model.warnings;
  DesignRequest& request = design.request = std::move(asked);
  if (request.floor_samples.empty()) {
    for (int s = 0; s < std::ssize(model.samples); ++s) {
      if (!model.HasBackground() || !model.samples[s].signal)
        request.floor_samples.push_back(s);
    }
  }
  if (sums.HasHistograms()) request.resamples = 0;
  if (request.resamples == 0) {
    design.warnings.push_back(
        {"sigma_in_sample",
         Text(sums.HasHistograms() ? "histograms cannot be resampled"
                                   : "resamples is 0",
              ", so sigma is the in-sample error, which the simulation's "
              "noise makes too small")});
  }

  CountRows(sums, design);
  if (request.edges) {
    if (model.channels.size() > 1) {
      Fail(Status::kInvalidArgument,
           "given edges need one channel; with several, give each channel its "
           "own 'edges' in the analysis");
    }
    const EdgesByFeature edges = SplitEdges(*request.edges);
    CheckEdges(edges, model.channels.front());
    design.channels.front().given = GridRule::Of(edges);
  }
  PlaceRules(design);
  for (size_t c = 0; c < model.channels.size(); ++c) {
    SetTask(model.channels[c], request, design.channels[c]);
  }
  return design;
}

}  // namespace scorequant::design
