#include "design/channel_rows.h"

#include <algorithm>
#include <array>

#include "design/forecast.h"
#include "numerics/random.h"

namespace scorequant::design {
namespace {

// Versions of the same events are thinned alike, or their difference would be
// noise.
std::vector<KeptRows> SettledRows(const FitModel& model,
                                  std::span<const StreamSums> sums) {
  std::vector<KeptRows> kept;
  for (const StreamSums& own : sums) kept.emplace_back(own.kept).Settle();
  std::vector<size_t> nominal(kept.size());
  for (size_t s = 0, first = 0; s < kept.size(); ++s) {
    const Stream& stream = model.streams[s];
    if (stream.nominal) first = s;
    nominal[s] = stream.independent ? s : first;
    kept[nominal[s]].Thin(kept[s].limit());
  }
  for (size_t s = 0; s < kept.size(); ++s) {
    kept[s].Thin(kept[nominal[s]].limit());
    if (sums[s].rows == 0) kept[s] = KeptRows(kept[s].values(), 1);
    if (kept[s].share() < 1) kept[s].Settle();
    if (sums[s].rows > 0 && kept[s].size() == 0) {
      Fail(Status::kLimitExceeded, "no row of ", model.streams[s].label,
           " was kept for the search, since too many rows are of one event; "
           "check its 'event', or raise kept_rows");
    }
  }
  return kept;
}

}  // namespace

ChannelRows::ChannelRows(const Sums& sums, int channel,
                         const StatisticsMap& map)
    : model_(*sums.model()), kept_(SettledRows(model_, sums.streams(channel))) {
  for (int s = 0; s < std::ssize(kept_); ++s) AddOrigins(s);
  const int n = static_cast<int>(origins_.size());
  const int features = static_cast<int>(model_.channels[channel].on.size());
  rows_ = {Matrix(n, features), Matrix(n, map.columns()), std::vector<int>(n),
           std::vector<double>(n), static_cast<int>(model_.samples.size())};
  Matrix of_slots;
  std::vector<double> slots;
  for (int i = 0; i < n; ++i) {
    const Origin& origin = origins_[i];
    const Stream& stream = model_.streams[origin.stream];
    if (i == 0 || origin.stream != origins_[i - 1].stream) {
      of_slots = StatisticsOfSlots(origin.stream, map);
      slots.resize(stream.slots());
    }
    SetSlots(origin, slots);
    std::ranges::copy(kept_[origin.stream].values(origin.row).first(features),
                      rows_.features.row(i).begin());
    for (int slot = 0; slot < stream.slots(); ++slot) {
      AddScaled(slots[slot], of_slots.row(slot), rows_.statistics.row(i));
    }
    rows_.samples[i] = stream.sample;
    rows_.counts[i] = stream.nominal ? slots[kRowsSlot] : 0;
  }
}

// Rows of one key are different events, unless they are numbered as one. The
// first falls into the same fold in every stream, since it may be the same
// event. The others do so only if the streams hold the same events.
void ChannelRows::AddOrigins(int stream) {
  const KeptRows& kept = kept_[stream];
  const Stream& own = model_.streams[stream];
  if (kept.size() == 0) return;
  least_share_ = std::min(least_share_, kept.share());
  greatest_share_ = std::max(greatest_share_, kept.share());
  const uint64_t salt = own.independent ? own.identity : 0;
  uint64_t turn = 0;  // Among the lots of one key.
  for (int64_t row = 0; row < kept.size(); ++row) {
    if (own.has_event_numbers || row == 0 || kept.key(row) != kept.key(row - 1))
      turn = 0;
    const auto key = static_cast<uint64_t>(kept.key(row));
    // Beyond this many, copies are dealt in as many equal lots.
    constexpr double kMostLots = 1 << 20;
    const int lots =
        own.has_event_numbers
            ? 1
            : static_cast<int>(std::min(kept.copies(row), kMostLots));
    std::array<int, kFolds> dealt{};
    for (int lot = 0; lot < lots; ++lot, ++turn) {
      ++dealt[Hash(turn == 0 ? key : key + salt, turn) % kFolds];
    }
    for (int f = 0; f < kFolds; ++f) {
      if (dealt[f] == 0) continue;
      origins_.push_back({stream, row, kept.copies(row) * dealt[f] / lots});
      parts_.push_back(PartOf(own.sample, f));
    }
  }
}

void ChannelRows::SetSlots(const Origin& origin,
                           std::span<double> slots) const {
  const KeptRows& kept = kept_[origin.stream];
  const std::span<const double> values =
      kept.values(origin.row).last(slots.size() - kFirstExtraSlot + 1);
  const double scale = model_.streams[origin.stream].scale;
  const double factor = scale * origin.copies / kept.share();
  const double w = values.front();
  slots[kRowsSlot] = w != 0 ? origin.copies : 0;
  slots[kWeightSlot] = factor * w;
  slots[kSquaresSlot] = factor * scale * w * w;
  for (size_t e = 1; e < values.size(); ++e) {
    slots[kFirstExtraSlot + e - 1] = factor * values[e];
  }
}

// Statistics are linear in the slots. Each row is those of one unit in a slot.
Matrix ChannelRows::StatisticsOfSlots(int stream,
                                      const StatisticsMap& map) const {
  const Stream& own = model_.streams[stream];
  Matrix statistics(own.slots(), map.columns());
  std::vector<double> unit(model_.slots);
  for (int slot = 0; slot < own.slots(); ++slot) {
    unit[own.first_slot + slot] = 1;
    map.AddSample(own.sample, unit, statistics.row(slot));
    unit[own.first_slot + slot] = 0;
    statistics(slot, cuts::kFloorVariance) /= kept_[stream].share();
  }
  return statistics;
}

Matrix ChannelRows::SlotSums(std::span<const int32_t> labels, int bins) const {
  Matrix sums(bins, model_.slots);
  std::vector<double> slots;
  for (size_t i = 0; i < origins_.size(); ++i) {
    const Stream& stream = model_.streams[origins_[i].stream];
    slots.resize(stream.slots());
    SetSlots(origins_[i], slots);
    AddScaled(1, slots, sums.row(labels[i]).subspan(stream.first_slot));
  }
  return sums;
}

cuts::FeatureRows ChannelRows::Half(const std::vector<bool>& taken) const {
  const auto n = static_cast<int>(
      std::ranges::count_if(parts_, [&](int part) { return taken[part]; }));
  cuts::FeatureRows half{Matrix(n, rows_.features.columns()),
                         Matrix(n, rows_.statistics.columns()),
                         {},
                         {},
                         rows_.n_samples};
  for (int i = 0, at = 0; i < rows_.size(); ++i) {
    if (!taken[parts_[i]]) continue;
    std::ranges::copy(rows_.features.row(i), half.features.row(at).begin());
    AddScaled(2, rows_.statistics.row(i), half.statistics.row(at++));
    half.samples.push_back(rows_.samples[i]);
    half.counts.push_back(2 * rows_.counts[i]);
  }
  return half;
}

}  // namespace scorequant::design
