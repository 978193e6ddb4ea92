// All that a design needs from the rows, in sums that add over batches,
// threads and processes.

#ifndef SCOREQUANT_DESIGN_SUMS_H_
#define SCOREQUANT_DESIGN_SUMS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/context.h"
#include "design/fit_model.h"
#include "design/kept_rows.h"
#include "design/least_hashes.h"
#include "design/tally.h"
#include "numerics/matrix.h"
#include "rule/rule.h"

namespace scorequant::design {

// Events are dealt into folds by a hash of their values, so that neither their
// order nor their batches matter. A cell has a stream's slots for each fold.
inline constexpr int kFolds = 8;

// The sums of all streams for one channel. A first pass has a layer for each
// channel: a tally of its one feature, or the kept rows of several. A later
// pass has a layer for each rule, which is a tally of the rule's bins.
struct Layer {
  bool operator==(const Layer&) const = default;

  int channel = 0;
  std::optional<RuleKind> rule = {};
};

struct StreamSums {
  // The first slots of histogram bins, by their lower and upper edges.
  using Histogram =
      std::map<std::pair<double, double>, std::array<double, kFirstExtraSlot>>;

  StreamSums EmptyCopy() const {
    return {layer, stream, tally.EmptyCopy(), kept.EmptyCopy()};
  }

  // Adding takes two steps, as for a tally. The second spoils `part`.
  std::optional<Tally> PrepareToAdd(const StreamSums& part);
  void Add(StreamSums& part, std::optional<Tally> prepared) noexcept;

  int layer = 0;
  int stream = 0;
  Tally tally;
  KeptRows kept;
  Histogram histogram = {};
  int64_t rows = 0;
  uint64_t fingerprint = 0;  // The sum of the rows' hashes.
  LeastHashes hashes = {};   // Of a nominal stream's features.
  // In the first stream of a source, the values of a `where` that some row has.
  std::set<std::string> listed = {};
};

// A call that fails leaves the sums as they were.
class Sums {
 public:
  // For a first pass. By default, large models keep fewer rows.
  Sums(std::shared_ptr<const FitModel> model, std::vector<double> exact_edges,
       std::optional<int64_t> kept_rows);

  Sums EmptyWith(std::vector<Layer> layers) const;

  const std::shared_ptr<const FitModel>& model() const { return model_; }
  const std::vector<Layer>& layers() const { return layers_; }
  bool first_pass() const { return !layers_.front().rule; }
  int64_t kept_rows() const { return kept_rows_; }
  std::span<const StreamSums> streams(int layer) const {
    const size_t count = model_->streams.size();
    return std::span(streams_).subspan(layer * count, count);
  }
  bool HasHistograms() const;
  int FindSource(std::string_view name) const;

  // Text columns count from `index_base`.
  void AddRows(Context& context, std::string_view source,
               const Strided<const double>& rows, const Names& columns,
               int index_base);

  // `variances` may be empty for a variation.
  void AddHistogram(std::string_view source, std::span<const double> edges,
                    std::span<const double> yields,
                    std::span<const double> variances);

  void Merge(const Sums& other);

  std::vector<std::byte> ToBytes() const;
  // Sums of a first pass that have no rows yet take on the layers of the bytes.
  void MergeBytes(std::span<const std::byte> bytes);

  // The sums of all ranks, added in their order. Collective.
  Sums Gathered(Ranks& ranks) const;

 private:
  Sums(const Sums& like, std::vector<Layer> layers);

  void AddStreams();
  uint64_t Identity(const StreamSums& own) const;
  const StreamSums& FindStream(uint64_t identity) const;
  // Adds each part to the stream that it names.
  void Add(std::vector<StreamSums> parts);

  std::shared_ptr<const FitModel> model_;
  std::vector<double> exact_edges_;
  int64_t kept_rows_;
  std::vector<Layer> layers_;
  std::vector<StreamSums> streams_;
};

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_SUMS_H_
