#include "design/sums.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "design/fill.h"
#include "design/omissions.h"
#include "numerics/random.h"

namespace scorequant::design {
namespace {

void SortDistinct(std::vector<double>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

// Large models get fewer cells, so that their sums stay near 256 MB.
int MostCells(const FitModel& model) {
  constexpr int kSums = 1 << 25;
  return std::clamp(kSums / (2 * kFolds) / model.slots /
                        static_cast<int>(model.channels.size()),
                    512, 4096);
}

// Likewise, kept rows and the search's statistics of them stay near 512 MB.
int64_t DefaultKeptRows(const FitModel& model) {
  constexpr int64_t kNumbers = 1 << 26;
  constexpr int64_t kOverhead = 16;
  int64_t numbers = 1;
  for (const Channel& channel : model.channels) {
    if (channel.on.size() == 1) continue;
    numbers += model.slots + std::ssize(model.streams) *
                                 (kOverhead + 2 * std::ssize(channel.on) +
                                  std::ssize(model.parameters));
  }
  return std::clamp<int64_t>(kNumbers / numbers, 1024, kKeptRows);
}

}  // namespace

std::optional<Tally> StreamSums::PrepareToAdd(const StreamSums& part) {
  kept.PrepareToAdd(part.kept);
  return tally.PrepareToAdd(part.tally);
}

void StreamSums::Add(StreamSums& part, std::optional<Tally> prepared) noexcept {
  tally.Add(part.tally, std::move(prepared));
  kept.Add(part.kept);
  histogram.merge(part.histogram);  // Leaves the bins that both have.
  for (const auto& [edges, sums] : part.histogram) {
    AddScaled(1, sums, histogram.find(edges)->second);
  }
  rows += part.rows;
  fingerprint += part.fingerprint;
  for (const uint64_t hash : part.hashes.values()) hashes.Add(hash);
  listed.merge(part.listed);
}

Sums::Sums(std::shared_ptr<const FitModel> model,
           std::vector<double> exact_edges, std::optional<int64_t> kept_rows)
    : model_(std::move(model)),
      exact_edges_(std::move(exact_edges)),
      kept_rows_(kept_rows.value_or(DefaultKeptRows(*model_))) {
  for (double& edge : exact_edges_) {
    if (!(std::abs(edge) < kLargestFeature)) {
      Fail(Status::kInvalidArgument, "exact_edges has the value ", edge,
           "; give only inner edges, since the outer bins are open");
    }
    edge += 0.0;  // There is one zero.
  }
  SortDistinct(exact_edges_);
  for (int c = 0; c < std::ssize(model_->channels); ++c) layers_.push_back({c});
  AddStreams();
}

Sums::Sums(const Sums& like, std::vector<Layer> layers)
    : model_(like.model_),
      exact_edges_(like.exact_edges_),
      kept_rows_(like.kept_rows_),
      layers_(std::move(layers)) {
  AddStreams();
}

Sums Sums::EmptyWith(std::vector<Layer> layers) const {
  return {*this, std::move(layers)};
}

void Sums::AddStreams() {
  for (int l = 0; l < std::ssize(layers_); ++l) {
    const Channel& channel = model_->channels[layers_[l].channel];
    DecimalGrid grid;
    std::vector<double> exact;
    if (channel.edges && channel.on.size() == 1) exact = channel.edges->front();
    exact.insert(exact.end(), exact_edges_.begin(), exact_edges_.end());
    SortDistinct(exact);
    if (first_pass() && !exact.empty()) {
      grid.exact =
          std::make_shared<const std::vector<double>>(std::move(exact));
    }
    const int most_cells = first_pass() ? MostCells(*model_) : kMaxBins;
    for (int s = 0; s < std::ssize(model_->streams); ++s) {
      const Stream& stream = model_->streams[s];
      const size_t values = channel.on.size() + 1 + stream.extras.size();
      streams_.push_back({l, s,
                          Tally(grid, kFolds * stream.slots(), most_cells),
                          KeptRows(static_cast<int>(values), kept_rows_)});
    }
  }
}

bool Sums::HasHistograms() const {
  return std::ranges::any_of(
      streams_, [](const StreamSums& own) { return !own.histogram.empty(); });
}

int Sums::FindSource(std::string_view name) const {
  Names names;
  for (const Source& source : model_->sources) names.push_back(source.name);
  return FindName(name, names, "source of rows");
}

uint64_t Sums::Identity(const StreamSums& own) const {
  uint64_t identity = Hash(model_->streams[own.stream].identity, own.layer);
  const Layer& layer = layers_[own.layer];
  if (layer.rule)
    return Hash(Hash(identity, layer.channel), FingerprintOf(*layer.rule));
  if (const auto& exact = own.tally.grid().exact) {
    for (const double edge : *exact) {
      identity = Hash(identity, std::bit_cast<uint64_t>(edge));
    }
  }
  return identity;
}

const StreamSums& Sums::FindStream(uint64_t identity) const {
  for (const StreamSums& own : streams_) {
    if (Identity(own) == identity) return own;
  }
  Fail(Status::kInvalidArgument,
       "these sums cannot be merged: they are of another analysis or another "
       "pass, or were made with other exact_edges");
}

void Sums::Add(std::vector<StreamSums> parts) {
  const auto own = [this](const StreamSums& part) -> StreamSums& {
    return streams_[part.layer * model_->streams.size() + part.stream];
  };
  std::vector<std::optional<Tally>> prepared;
  prepared.reserve(parts.size());
  for (const StreamSums& part : parts) {
    prepared.push_back(own(part).PrepareToAdd(part));
  }
  for (size_t p = 0; p < parts.size(); ++p) {
    own(parts[p]).Add(parts[p], std::move(prepared[p]));
  }
}

void Sums::AddRows(Context& context, std::string_view source,
                   const Strided<const double>& rows, const Names& columns,
                   int index_base) {
  const int index = FindSource(source);
  std::vector<StreamSums> parts;
  for (const StreamSums& own : streams_) {
    if (model_->streams[own.stream].source == index) {
      parts.push_back(own.EmptyCopy());
      parts.back().tally.Reserve(
          std::min<int64_t>(own.tally.size(), rows.rows));
    }
  }
  const Batch batch(model_->sources[index], rows, columns, index_base);
  RefuseUnusedWeights(*model_, index, columns);
  Fill(context, *this, batch, parts);
  Add(std::move(parts));
}

void Sums::AddHistogram(std::string_view source, std::span<const double> edges,
                        std::span<const double> yields,
                        std::span<const double> variances) {
  const int index = FindSource(source);
  if (model_->channels.size() > 1 || model_->on.size() > 1 || !first_pass()) {
    Fail(Status::kInvalidArgument,
         "histograms can stand for rows only on one feature in one channel, "
         "and in the first pass");
  }
  const std::vector<Stream>& streams = model_->streams;
  const auto stream = std::ranges::find(streams, index, &Stream::source);
  if (std::ranges::count(streams, index, &Stream::source) > 1 ||
      !stream->extras.empty()) {
    Fail(Status::kInvalidArgument, "one histogram cannot stand for '",
         Shortened(source),
         "', whose rows give several templates; give each sample and each "
         "variation its own 'files'");
  }
  if (stream->nominal && variances.size() != yields.size()) {
    Fail(Status::kInvalidArgument, "the histogram of ", stream->label,
         " needs variances, but they are NULL; for counts they are the yields");
  }
  const auto own = static_cast<int>(stream - streams.begin());
  std::vector<StreamSums> parts = {streams_[own].EmptyCopy()};
  for (int64_t b = 0; b < std::ssize(yields); ++b) {
    const double yield = yields[b];
    const double variance = variances.empty() ? 0 : variances[b];
    if (!(edges[b] < edges[b + 1]) || !std::isfinite(yield) ||
        !std::isfinite(variance) || variance < 0) {
      Fail(Status::kInvalidData, "bin ", Index{b}, " of the histogram of '",
           Shortened(source), "' runs from ", edges[b], " to ", edges[b + 1],
           " with yield ", yield, " and variance ", variance,
           "; edges must ascend, and contents be finite with no negative "
           "variance");
    }
    if (yield == 0 && variance == 0) continue;
    // The fewest rows that can give these sums.
    const double rows =
        variance > 0 ? std::max(1.0, yield * yield / variance) : 1;
    parts[0].histogram[{edges[b] + 0.0, edges[b + 1] + 0.0}] = {rows, yield,
                                                                variance};
  }
  Add(std::move(parts));
}

void Sums::Merge(const Sums& other) {
  std::vector<StreamSums> parts = other.streams_;
  for (StreamSums& part : parts) {
    part.stream = FindStream(other.Identity(part)).stream;
  }
  Add(std::move(parts));
}

Sums Sums::Gathered(Ranks& ranks) const {
  const std::vector<std::byte> own = ToBytes();
  const std::vector<size_t> sizes = ranks.GatherOne(own.size());
  const std::vector<std::byte> all = ranks.Gather<std::byte>(own);
  Sums total = EmptyWith(layers_);
  size_t start = 0;
  for (const size_t size : sizes) {
    total.MergeBytes(std::span(all).subspan(start, size));
    start += size;
  }
  return total;
}

}  // namespace scorequant::design
