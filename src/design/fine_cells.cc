#include "design/fine_cells.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numerics/random.h"

namespace scorequant::design {
namespace {

// Equal rows share a fold, as with unit weights and a discrete feature. The
// folds then differ by more than the simulation's error, and are scaled back.
constexpr double kTiedScatter = 1.5;

// The squared differences of the folds' yields from their mean.
double ScatterOf(const double* folds, int slots, double total) {
  double scatter = 0;
  for (int f = 0; f < kFolds; ++f) {
    const double difference = folds[f * slots + kWeightSlot] - total / kFolds;
    scatter += difference * difference;
  }
  return scatter;
}

}  // namespace

FineCells::FineCells(const Sums& sums, int layer) : sums_(sums) {
  size_t count = 0;
  size_t slots = 0;
  for (const StreamSums& own : sums.streams(layer)) {
    const size_t pieces = own.tally.size() + own.histogram.size();
    count += pieces;
    slots += pieces * model().streams[own.stream].slots();
  }
  pieces_.reserve(count);
  totals_.reserve(slots);
  for (const StreamSums& own : sums.streams(layer)) AddPieces(own);
  std::ranges::sort(pieces_, [](const Piece& a, const Piece& b) {
    return a.lower != b.lower ? a.lower < b.lower : a.totals < b.totals;
  });
  for (size_t p = 0; p < pieces_.size(); ++p) {
    if (p == 0 || pieces_[p].lower >= uppers_.back()) {
      first_piece_.push_back(p);
      lowers_.push_back(pieces_[p].lower);
      uppers_.push_back(pieces_[p].upper);
    }
    uppers_.back() = std::max(uppers_.back(), pieces_[p].upper);
  }
  first_piece_.push_back(pieces_.size());
}

void FineCells::AddPieces(const StreamSums& own) {
  const Stream& stream = model().streams[own.stream];
  const size_t slots = stream.slots();
  const Tally& tally = own.tally;
  const size_t first = pieces_.size();
  double all_found = 0;
  double all_expected = 0;
  for (int cell = 0; cell < tally.size(); ++cell) {
    const size_t start = totals_.size();
    totals_.resize(start + slots);
    const std::span<double> totals(&totals_[start], slots);
    const std::span<const double> folds = tally.sums(cell);
    for (int f = 0; f < kFolds; ++f) {
      AddScaled(1, folds.subspan(f * slots, slots), totals);
    }
    const double found =
        ScatterOf(folds.data(), stream.slots(), totals[kWeightSlot]);
    const double expected = totals[kSquaresSlot] * (kFolds - 1) / kFolds;
    all_found += found;
    all_expected += expected;
    const double lower = tally.lowers()[cell];
    pieces_.push_back({lower, tally.grid().Upper(lower), own.stream, start,
                       folds.data(),
                       found > expected ? std::sqrt(expected / found) : 1});
  }
  if (stream.has_event_numbers || all_found <= kTiedScatter * all_expected) {
    for (Piece& piece : std::span(pieces_).subspan(first)) piece.spread = 1;
  } else if (stream.independent) {
    // Or their noise would be that of the sample's equal rows, and cancel.
    for (Piece& piece : std::span(pieces_).subspan(first)) {
      piece.turn =
          Hash(stream.identity, std::bit_cast<uint64_t>(piece.lower)) % kFolds;
    }
  }
  for (const auto& [edges, sums] : own.histogram) {
    pieces_.push_back(
        {edges.first, edges.second, own.stream, totals_.size(), nullptr, 0});
    totals_.insert(totals_.end(), sums.begin(), sums.end());
  }
}

std::pair<double, double> FineCells::Extent() const {
  std::pair extent(kInfinity, -kInfinity);
  for (const Piece& piece : pieces_) {
    // Rows may all lie on a cell's lower boundary, as an output of 1 does.
    const double top = piece.folds != nullptr ? piece.lower : piece.upper;
    for (const double x : {piece.lower, top}) {
      if (std::abs(x) >= kLargestFeature) continue;
      extent = {std::min(extent.first, x), std::max(extent.second, x)};
    }
  }
  return extent;
}

double FineCells::Edge(int cut) const {
  const double low = uppers_[cut - 1];
  const double edge = cuts::ShortestBetween(low, lowers_[cut]);
  // A cell this close to the edge is a single value, which may be a spike.
  const double close = 1e-6 * std::abs(edge);
  if (low < lowers_[cut] &&
      (edge - lowers_[cut - 1] < close || uppers_[cut] - edge < close)) {
    return cuts::EdgeBetween(std::nextafter(low, -kInfinity), lowers_[cut]);
  }
  return edge;
}

std::optional<int> FineCells::CutAt(double edge) const {
  const auto cut = static_cast<int>(std::ranges::lower_bound(lowers_, edge) -
                                    lowers_.begin());
  if (cut > 0 && uppers_[cut - 1] > edge) return std::nullopt;
  return cut;
}

Cuts FineCells::CutsAt(const std::vector<double>& edges) const {
  Cuts cuts = {0};
  for (const double edge : edges) {
    const std::optional<int> cut = CutAt(edge);
    if (!cut) {
      Fail(Status::kRefused, "the sums do not tell apart the rows around ",
           edge,
           "; make them with these edges as exact_edges, and from histograms "
           "only if they have these edges");
    }
    cuts.push_back(*cut);
  }
  cuts.push_back(size());
  return cuts;
}

double FineCells::NearestEdge(double edge) const {
  if (CutAt(edge)) return edge;
  const auto cell =
      std::ranges::lower_bound(lowers_, edge) - lowers_.begin() - 1;
  return edge - lowers_[cell] <= uppers_[cell] - edge ? lowers_[cell]
                                                      : uppers_[cell];
}

void FineCells::AddFolds(const Piece& piece, std::span<double> sums) const {
  const Stream& stream = model().streams[piece.stream];
  const size_t slots = stream.slots();
  sums = sums.subspan(static_cast<size_t>(kFolds) * stream.first_slot);
  if (piece.spread > 0) {
    const std::span folds(piece.folds, kFolds * slots);
    const size_t moved = piece.turn * slots;
    AddScaled(piece.spread, folds.first(folds.size() - moved),
              sums.subspan(moved));
    AddScaled(piece.spread, folds.last(moved), sums);
  }
  for (int f = 0; piece.spread < 1 && f < kFolds; ++f) {
    AddScaled((1 - piece.spread) / kFolds, {&totals_[piece.totals], slots},
              sums.subspan(f * slots));
  }
}

void FineCells::ForEachBin(
    const Cuts& cuts, bool by_fold,
    const std::function<void(int, const Matrix&)>& visit) const {
  const std::vector<Stream>& streams = model().streams;
  const int folds = by_fold ? kFolds : 1;
  Matrix sums(folds, model().slots);
  std::vector<double> by_stream(sums.values().size());
  for (int b = 0; b + 1 < std::ssize(cuts); ++b) {
    std::ranges::fill(by_stream, 0);
    for (size_t p = first_piece_[cuts[b]]; p < first_piece_[cuts[b + 1]]; ++p) {
      const Piece& piece = pieces_[p];
      if (by_fold) {
        constexpr size_t kAhead = 8;  // Cells lie in the order of arrival.
        const Piece& coming = pieces_[std::min(p + kAhead, pieces_.size() - 1)];
        for (int line = 0; coming.folds && line < kFirstExtraSlot; ++line) {
          __builtin_prefetch(coming.folds + kFolds * line);
        }
        AddFolds(piece, by_stream);
        continue;
      }
      const Stream& stream = streams[piece.stream];
      AddScaled(1, std::span(totals_).subspan(piece.totals, stream.slots()),
                std::span(by_stream).subspan(stream.first_slot));
    }
    const double* from = by_stream.data();
    for (const Stream& stream : streams) {
      const int slots = stream.slots();
      for (int f = 0; f < folds; ++f, from += slots) {
        double* const to = &sums(f, stream.first_slot);
        to[kRowsSlot] = from[kRowsSlot];
        for (int s = kWeightSlot; s < slots; ++s)
          to[s] = stream.scale * from[s];
        to[kSquaresSlot] *= stream.scale;
      }
    }
    visit(b, sums);
  }
}

Matrix FineCells::SlotSums(const Cuts& cuts) const {
  Matrix bins(static_cast<int>(cuts.size()) - 1, model().slots);
  ForEachBin(cuts, false, [&](int bin, const Matrix& sums) {
    std::ranges::copy(sums.row(0), bins.row(bin).begin());
  });
  return bins;
}

}  // namespace scorequant::design
