#include "solvers/floors/auction.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/buffer.h"
#include "numerics/dimension.h"
#include "rule/predict.h"

namespace scorequant {
namespace {

constexpr int64_t kBidsPerBin = 60;
constexpr int64_t kFirstListRows = 256;
// The auction rounds unlike RuleScanner, which gives the final labels. So its
// result is checked with RuleScanner, and it may have to run again.
constexpr int kAuctions = 3;

// A row that a bin could draw in by lowering its offset by more than `slack`.
struct Offer {
  double slack;
  int64_t from;
  Occupancy occupancy;
};

class Auction {
 public:
  Auction(Context& context, const WorkRows& rows, const Floors& floors,
          AffineRule& rule, int32_t* labels)
      : context_(context),
        rows_(rows),
        floors_(floors),
        rule_(rule),
        labels_(labels),
        total_rows_(context.ranks().Total(rows.size())),
        own_terms_(rows.size()) {}

  // Labels the rows with RuleScanner. Returns whether the floors hold.
  bool Start() {
    constexpr int kBlock = RuleScanner::kBlockRows;
    context_.ForEachChunk(rows_.size(), [&](RowRange chunk, int) {
      RuleScanner scanner(rule_);
      std::array<int32_t, kBlock> bins{};
      std::array<double, kBlock> least{};
      std::array<double, kBlock> margins{};
      for (int64_t begin = chunk.begin; begin < chunk.end; begin += kBlock) {
        const RowRange block{begin, std::min(chunk.end, begin + kBlock)};
        scanner.Load(rows_.scores(), block);
        scanner.Scan(bins.data(), least.data(), margins.data());
        std::copy_n(bins.begin(), block.size(), labels_ + begin);
        for (int k = 0; k < block.size(); ++k) {
          own_terms_[begin + k] = least[k] - rule_.offsets[bins[k]];
        }
      }
    });
    held_ = SumOccupancy(context_, rows_, labels_, rule_.n_bins());
    lists_.assign(rule_.n_bins(), {});
    return std::ranges::all_of(
        held_, [&](const Occupancy& bin) { return floors_.MetBy(bin); });
  }

  // Returns whether it ended with every floor met.
  bool Run() {
    const int n_bins = rule_.n_bins();
    int64_t bids = 0;
    for (int bin = 0, satisfied = 0; satisfied < n_bins;
         bin = (bin + 1) % n_bins) {
      if (!floors_.MetBy(held_[bin])) {
        context_.monitor().Poll();
        if (++bids > kBidsPerBin * n_bins) return false;
        // Bins that keep outbidding each other bid higher, to end sooner.
        const double eagerness = bids > 4 * int64_t{n_bins} ? 0.95 : 0.5;
        while (!BidFromList(bin, eagerness)) {
          if (lists_[bin].reach == kInfinity) return false;
          ListNearRows(bin);
        }
        satisfied = 0;
      }
      ++satisfied;
    }
    return true;
  }

 private:
  // A row's cost is its slack plus what this bin has paid. Other bins only
  // lower their offsets, so a cost that was once measured stays a lower bound.
  struct NearRow {
    int64_t row;
    double least_cost;
  };

  // The rows outside a bin that it can reach. The list stays complete until the
  // bin has lowered its offset by `reach` more.
  struct NearRows {
    std::vector<NearRow> rows;
    double reach = -kInfinity;
    double paid = 0;
    double last_price = kInfinity;
    int64_t wanted = 0;
  };

  // t_b without the offset.
  double Term(int64_t i, int bin, auto d) const {
    const double* score = rows_.row(i).data();
    const double* slope = rule_.slopes.row(bin).data();
    double t = 0;
    for (int j = 0; j < d; ++j) t += slope[j] * (score[j] - rule_.anchor[j]);
    return t;
  }

  double Slack(int64_t i, int bin, auto d) const {
    return (Term(i, bin, d) - own_terms_[i]) +
           (rule_.offsets[bin] - rule_.offsets[labels_[i]]);
  }

  bool Outside(int64_t i, int bin) const {
    return labels_[i] != bin && rows_.weight(i) != 0;
  }

  void ListNearRows(int bin) {
    NearRows& list = lists_[bin];
    list.wanted =
        std::max({4 * list.wanted, kFirstListRows, total_rows_ / 128});
    const int64_t spacing = list.wanted / 32;
    std::vector<double> probes;
    for (int64_t i = 0; i < rows_.size(); i += spacing) {
      if (Outside(i, bin)) probes.push_back(Slack(i, bin, rule_.n_inputs()));
    }
    probes = context_.ranks().Gather<double>(probes);
    list.reach = kInfinity;
    if (probes.size() > 32) {
      std::ranges::nth_element(probes, probes.begin() + 32);
      list.reach = probes[32];
    }

    std::vector<std::vector<NearRow>> near(ChunkCount(rows_.size()));
    context_.ForEachChunk(rows_.size(), [&](RowRange range, int) {
      WithDimension(rule_.n_inputs(), [&](auto d) {
        for (int64_t i = range.begin; i < range.end; ++i) {
          const double slack = Slack(i, bin, d);
          if (slack < list.reach && Outside(i, bin)) {
            near[range.begin / kChunkRows].push_back({i, slack + list.paid});
          }
        }
      });
    });
    list.rows.clear();
    for (const std::vector<NearRow>& chunk : near) {
      list.rows.insert(list.rows.end(), chunk.begin(), chunk.end());
    }
  }

  // Returns false, and moves no row, if the bin's list is too short. Most bids
  // are like the last, and need few of its rows.
  bool BidFromList(int bin, double eagerness) {
    const NearRows& list = lists_[bin];
    for (const double factor : {2, 8, 32}) {
      const double limit = factor * list.last_price;
      if (limit < list.reach && Bid(bin, limit, eagerness)) return true;
    }
    return Bid(bin, list.reach, eagerness);
  }

  // Buys rows whose slack is under `limit`. The price lies the share
  // `eagerness` of the way from the last row bought to the next one.
  bool Bid(int bin, double limit, double eagerness) {
    NearRows& list = lists_[bin];
    std::vector<Offer> own_offers;
    std::vector<size_t> places;
    for (size_t place = 0; place < list.rows.size(); ++place) {
      auto& [i, least_cost] = list.rows[place];
      if (least_cost >= list.paid + limit) continue;
      const double slack = Slack(i, bin, rule_.n_inputs());
      least_cost = slack + list.paid;
      if (slack >= limit) continue;
      own_offers.push_back({slack, labels_[i], rows_.occupancy(i)});
      places.push_back(place);
    }
    std::vector<Offer> offers = context_.ranks().Gather<Offer>(own_offers);

    // Takes offers from a heap, cheapest first. An eighth more than is needed
    // saves many small bids when neighbours take rows back.
    std::ranges::make_heap(offers, std::greater(), &Offer::slack);
    auto rest = offers.end();
    Occupancy held = held_[bin];
    int64_t needed = 0;
    while (true) {
      if (rest == offers.begin()) return false;
      std::ranges::pop_heap(offers.begin(), rest--, std::greater(),
                            &Offer::slack);
      held += rest->occupancy;
      if (!floors_.MetBy(held)) continue;
      const int64_t taken = offers.end() - rest;
      if (needed == 0) needed = taken;
      const double gap = offers.front().slack - rest->slack;
      if (taken >= needed + needed / 8 && rest != offers.begin() &&
          gap > 1e-13 * std::abs(rule_.offsets[bin])) {
        break;
      }
    }

    const double price =
        rest->slack + eagerness * (offers.front().slack - rest->slack);
    for (auto taken = rest; taken != offers.end(); ++taken) {
      held_[taken->from] -= taken->occupancy;
    }
    held_[bin] = held;
    for (size_t k = own_offers.size(); k-- > 0;) {
      if (own_offers[k].slack > rest->slack) continue;
      const int64_t i = list.rows[places[k]].row;
      list.rows[places[k]] = list.rows.back();
      list.rows.pop_back();
      NearRows& loser = lists_[labels_[i]];  // It may want the row back.
      loser.rows.push_back({i, loser.paid + price - own_offers[k].slack});
      labels_[i] = bin;
      own_terms_[i] = Term(i, bin, rule_.n_inputs());
    }
    rule_.offsets[bin] -= price;
    list.reach -= price;
    list.paid += price;
    list.last_price = price;
    return true;
  }

  Context& context_;
  const WorkRows& rows_;
  const Floors& floors_;
  AffineRule& rule_;
  int32_t* labels_;
  int64_t total_rows_;
  Buffer<double> own_terms_;  // Term() of each row in its own bin.
  std::vector<Occupancy> held_;
  std::vector<NearRows> lists_;
};

}  // namespace

std::vector<Occupancy> SumOccupancy(Context& context, const WorkRows& rows,
                                    const int32_t* labels, int n_bins) {
  constexpr int64_t kWidth = sizeof(Occupancy) / sizeof(double);
  const std::vector<double> sums = context.SumOverRows(
      rows.size(), kWidth * n_bins,
      [&](RowRange range, std::span<double> chunk) {
        std::vector<Occupancy> own(n_bins);
        for (int64_t i = range.begin; i < range.end; ++i) {
          own[labels[i]] += rows.occupancy(i);
        }
        std::memcpy(chunk.data(), own.data(), chunk.size_bytes());
      });
  std::vector<Occupancy> bins;
  for (auto bin = sums.begin(); bin != sums.end(); bin += kWidth) {
    bins.push_back({bin[0], bin[1], bin[2], bin[3], bin[4], bin[5]});
  }
  return bins;
}

bool FloorsHold(Context& context, const WorkRows& rows, const Floors& floors,
                const int32_t* labels, int n_bins) {
  return std::ranges::all_of(
      SumOccupancy(context, rows, labels, n_bins),
      [&](const Occupancy& bin) { return floors.MetBy(bin); });
}

bool LowerOffsetsToFloors(Context& context, const WorkRows& rows,
                          const Floors& floors, AffineRule& rule,
                          int32_t* labels) {
  Auction auction(context, rows, floors, rule, labels);
  for (int round = 0; !auction.Start(); ++round) {
    if (round == kAuctions || !auction.Run()) return false;
  }
  return true;
}

}  // namespace scorequant
