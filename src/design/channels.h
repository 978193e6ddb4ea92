// Checks the channels of an analysis.

#ifndef SCOREQUANT_DESIGN_CHANNELS_H_
#define SCOREQUANT_DESIGN_CHANNELS_H_

#include <span>

#include "design/fit_model.h"

namespace scorequant::design {

inline constexpr int kMostFeatures = 20;

// Sets the model's channels and features. An analysis that names no channel has
// one.
void AddChannels(const Analysis& analysis, FitModel& model);

// The lists of the features in turn, with a NaN between each two.
EdgesByFeature SplitEdges(std::span<const double> edges);

// Fails unless they can be the inner edges of the channel's bins.
void CheckEdges(const EdgesByFeature& edges, const Channel& channel);

// The channel's own shape, or else the one that was asked for, or else the one
// that suits its number of features.
Shape ShapeFor(const Channel& channel, std::optional<Shape> asked);

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_CHANNELS_H_
