#include "design/channels.h"

#include <algorithm>
#include <cmath>

#include "solvers/cuts/decimal_grid.h"
#include "table/names.h"

namespace scorequant::design {
namespace {

Channel CheckChannel(const Analysis::Channel& given, const Names& on) {
  Channel channel{given.name,  given.where, given.on.empty() ? on : given.on,
                  given.shape, 0,           {}};
  const auto require = [&](bool condition, const auto&... parts) {
    if (!condition) Fail(Status::kInvalidArgument, channel.Label(), parts...);
  };
  require(!channel.on.empty() && channel.on.size() <= kMostFeatures,
          " needs 'on', with 1 to ", kMostFeatures,
          " columns to cut bins in, but it names ", channel.on.size());
  for (const std::string& feature : channel.on) {
    require(std::ranges::count(channel.on, feature) == 1, " has '", feature,
            "' twice in 'on'");
  }
  if (given.bins) {
    require(*given.bins >= 1 && *given.bins <= kMaxBins &&
                *given.bins == std::trunc(*given.bins),
            " has 'bins' ", *given.bins, ", not a whole number from 1 to ",
            kMaxBins);
    channel.most_bins = static_cast<int>(*given.bins);
  }
  if (given.edges || !given.grid.empty()) {
    require(!given.bins, " has both 'bins' and fixed 'edges'");
    require(!given.edges || (channel.on.size() == 1 && given.grid.empty()),
            " has one list of 'edges', so its 'on' must name one column; a "
            "grid is written as { x = [0.5, 0.8], y = [120] }");
    EdgesByFeature& edges = channel.edges.emplace(channel.on.size());
    if (given.edges) edges.front() = *given.edges;
    for (const auto& [feature, own] : given.grid) {
      edges[FindName(feature, channel.on, "column in 'on' for the edges of")] =
          own;
    }
    CheckEdges(edges, channel);
    for (std::vector<double>& own : edges) {
      for (double& edge : own) edge += 0.0;  // There is one zero.
    }
  }
  ShapeFor(channel, std::nullopt);
  return channel;
}

}  // namespace

void AddChannels(const Analysis& analysis, FitModel& model) {
  if (analysis.channels.empty()) {
    model.channels.push_back(CheckChannel({}, analysis.on));
  }
  for (const Analysis::Channel& given : analysis.channels) {
    if (given.name.empty()) {
      Fail(Status::kInvalidArgument, "a channel has no 'name'");
    }
    if (std::ranges::count(model.channels, given.name, &Channel::name) > 0) {
      Fail(Status::kInvalidArgument, "two channels are named '", given.name,
           "'");
    }
    model.channels.push_back(CheckChannel(given, analysis.on));
  }
  for (const Channel& channel : model.channels) {
    for (const std::string& feature : channel.on) {
      if (std::ranges::count(model.on, feature) == 0)
        model.on.push_back(feature);
    }
  }
}

EdgesByFeature SplitEdges(std::span<const double> edges) {
  EdgesByFeature lists(1);
  for (const double edge : edges) {
    if (std::isnan(edge)) {
      lists.emplace_back();
    } else {
      lists.back().push_back(edge);
    }
  }
  return lists;
}

void CheckEdges(const EdgesByFeature& edges, const Channel& channel) {
  if (edges.size() != channel.on.size()) {
    Fail(Status::kInvalidArgument, "the edges are ",
         Counted(std::ssize(edges), "list"), ", but ", channel.Label(),
         " is on ", ListOfNames(channel.on),
         "; give one list of finite numbers for each feature");
  }
  int64_t bins = 1;
  for (const std::vector<double>& own : edges) {
    bins *= std::ssize(own) + 1;
    if (bins > kMaxBins) {
      Fail(Status::kLimitExceeded, "there may be at most ", kMaxBins, " bins");
    }
    for (int64_t e = 0; e < std::ssize(own); ++e) {
      if (!(std::abs(own[e]) < cuts::kLargestFeature) ||
          (e > 0 && own[e] <= own[e - 1])) {
        Fail(Status::kInvalidArgument, "edge ", Index{e}, " is ", own[e],
             "; edges must be finite and ascend, and the outer bins are open");
      }
    }
  }
}

Shape ShapeFor(const Channel& channel, std::optional<Shape> asked) {
  const size_t features = channel.on.size();
  if (features == 1) return Shape::kEdges;
  const Shape shape = channel.shape.value_or(
      asked.value_or(features == 2 ? Shape::kGrid : Shape::kTree));
  if (shape == Shape::kEdges) {
    Fail(Status::kInvalidArgument, "the shape 'edges' takes one column, but ",
         channel.Label(), " is on ", features,
         "; choose 'grid', 'tree' or 'cells'");
  }
  return shape;
}

}  // namespace scorequant::design
