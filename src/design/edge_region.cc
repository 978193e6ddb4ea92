// A channel on one feature, whose sums are fine cells.

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "design/baselines.h"
#include "design/candidates.h"
#include "design/region.h"
#include "rule/conditions.h"
#include "solvers/cuts/blur.h"
#include "solvers/cuts/edge_search.h"

namespace scorequant::design {
namespace {

// Of the first and last cut and some between, at even distances.
Cuts EvenlySpaced(int first, int last, int parts) {
  parts = std::clamp(last - first, 1, parts);
  Cuts cuts;
  for (int part = 0; part <= parts; ++part) {
    cuts.push_back(first + (last - first) * part / parts);
  }
  return cuts;
}

// A rule on one feature is always a grid.
const std::vector<double>& EdgesOf(const RuleKind& rule) {
  return std::get<GridRule>(rule).edges;
}

class EdgeRegion : public Region {
 public:
  EdgeRegion(const Sums& sums, int channel, const StatisticsMap& map,
             const cuts::Objective& layout, int most_bins)
      : channel_(sums.model()->channels[channel]),
        map_(map),
        fine_(sums, channel),
        totals_(fine_.model().slots),
        statistics_(fine_.size(), map.columns()),
        signal_(fine_.size()) {
    const FitModel& model = fine_.model();
    Cuts every(fine_.size() + 1);
    std::iota(every.begin(), every.end(), 0);
    std::vector<double> rows(fine_.size());
    fine_.ForEachBin(every, false, [&](int cell, const Matrix& slots) {
      AddScaled(1, slots.row(0), totals_);
      map.AddAll(slots.row(0), statistics_.row(cell));
      for (const SampleModel& sample : model.samples) {
        rows[cell] += slots(0, sample.first_slot + kRowsSlot);
        if (sample.signal)
          signal_[cell] += slots(0, sample.first_slot + kWeightSlot);
      }
    });
    if (!model.HasBackground()) std::ranges::fill(signal_, 0);
    candidates_ = FindCandidates(fine_, statistics_, rows, layout, most_bins);
    cells_ = cuts::SumBetween(statistics_, candidates_.cuts);
  }

  const std::vector<double>& totals() const override { return totals_; }

  Matrix RoughBins() const override {
    constexpr int kRoughBins = 64;
    return cuts::SumBetween(cells_, EvenlySpaced(0, cells_.rows(), kRoughBins));
  }

  Matrix Try(Monitor& /*monitor*/, const cuts::Objective& objective,
             const SearchRequest& request) const override {
    const int bins = request.bins.limit();
    const std::vector<cuts::Binning> found =
        cuts::QuickEdges(IntervalsOf(objective, cells_, request), bins, bins);
    return found.empty() ? RoughBins()
                         : cuts::SumBetween(cells_, found.back().cuts);
  }

  Searched Search(Monitor& monitor, const cuts::Objective& objective,
                  const SearchRequest& request) const override {
    const cuts::ShapeRequest& wanted = request.bins;
    cuts::EdgeChoice choice =
        cuts::ChooseEdges(IntervalsOf(objective, cells_, request),
                          {wanted.most_bins, wanted.tolerance,
                           wanted.smoothing == 0, candidates_.digits},
                          monitor);
    Searched searched;
    const int most_bins = static_cast<int>(choice.by_count.size());
    if (most_bins == 0) return searched;
    for (const cuts::Binning& binning : choice.by_count) {
      searched.rules.emplace_back(GridRule::Of({EdgesAt(binning.cuts)}));
    }
    searched.chosen = choice.bins - 1;
    searched.proved = choice.proved;

    const auto folded = std::make_shared<const FoldedCells>(
        FoldedBetween(fine_, map_, candidates_.cuts));
    searched.on_half.count = most_bins;
    searched.on_half.run = [this, folded, objective, request, most_bins,
                            chosen = choice.bins](
                               int draw, const HalfSearch::Visit& visit) {
      const Matrix own = folded->Half(request.bins.seed, draw);
      const std::vector<cuts::Binning> found = cuts::QuickEdges(
          IntervalsOf(objective, own, request), most_bins, chosen);
      for (int k = 0; k < most_bins && !found.empty(); ++k) {
        visit(k, folded->Between(
                     found[std::min<size_t>(k, found.size() - 1)].cuts));
      }
    };
    searched.folded = [folded, by_count = std::move(choice.by_count)](int k) {
      return folded->Between(by_count[k].cuts);
    };
    return searched;
  }

  std::vector<NamedRule> Baselines(const cuts::Objective& /*objective*/,
                                   Shape /*shape*/, int bins) const override {
    std::vector<NamedRule> baselines;
    for (NamedEdges& found : FindBaselines(fine_, statistics_, signal_, bins)) {
      baselines.push_back({std::move(found.name), GridRule::Of({found.edges})});
    }
    return baselines;
  }

  bool Exact(const RuleKind& rule) const override {
    return std::ranges::all_of(EdgesOf(rule), [this](double edge) {
      return fine_.CutAt(edge).has_value();
    });
  }

  // One pass over the folds serves all the rules.
  std::vector<BinSums> Sum(Monitor& /*monitor*/,
                           const std::vector<RuleKind>& rules) const override {
    std::vector<double> all;
    for (const RuleKind& rule : rules) {
      all.insert(all.end(), EdgesOf(rule).begin(), EdgesOf(rule).end());
    }
    std::ranges::sort(all);
    const FoldedCells folded = FoldedBetween(fine_, map_, fine_.CutsAt(all));
    std::vector<BinSums> sums;
    for (const RuleKind& rule : rules) {
      Cuts cuts = {0};
      for (const double edge : EdgesOf(rule)) {
        cuts.push_back(static_cast<int>(std::ranges::upper_bound(all, edge) -
                                        all.begin()));
      }
      cuts.push_back(static_cast<int>(all.size()) + 1);
      sums.push_back(
          {fine_.SlotSums(fine_.CutsAt(EdgesOf(rule))), folded.Between(cuts)});
    }
    return sums;
  }

  Drawing Draw(Monitor& /*monitor*/, const RuleKind& rule) const override {
    constexpr int kDrawnBins = 50;
    Drawing drawing;
    drawing.conditions = ConditionsOf(rule, channel_.on);
    const auto [low, high] = RangeOf(fine_);
    drawing.range = Matrix(1, 2, std::array{low, high});
    drawing.equal_width = HistogramAt(EqualWidthEdges(fine_, kDrawnBins));

    std::vector<double> edges;
    for (const double edge : EdgesOf(rule))
      edges.push_back(fine_.NearestEdge(edge));
    const Cuts bins = fine_.CutsAt(edges);
    const Cuts& known = candidates_.cuts;
    const auto position = [&](int cut) {
      return static_cast<int>(std::ranges::lower_bound(known, cut) -
                              known.begin());
    };
    const int parts = std::max(1, kDrawnBins / BinsOf(rule));
    for (size_t b = 1; b < bins.size(); ++b) {
      const std::vector<double> inner = EdgesAt(
          EvenlySpaced(position(bins[b - 1]), position(bins[b]), parts));
      edges.insert(edges.end(), inner.begin(), inner.end());
    }
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    drawing.subdivided = HistogramAt(std::move(edges));
    return drawing;
  }

 private:
  cuts::Intervals IntervalsOf(const cuts::Objective& objective,
                              const Matrix& cells,
                              const SearchRequest& request) const {
    std::vector<double> widths = candidates_.blur_widths;
    for (double& width : widths) width *= request.bins.smoothing;
    return {objective, cuts::Diffuse(cells, widths, cuts::kYield)};
  }

  std::vector<double> EdgesAt(const Cuts& cuts) const {
    std::vector<double> edges;
    for (size_t e = 1; e + 1 < cuts.size(); ++e) {
      edges.push_back(fine_.Edge(candidates_.cuts[cuts[e]]));
    }
    return edges;
  }

  FineHistogram HistogramAt(std::vector<double> edges) const {
    Matrix slot_sums = fine_.SlotSums(fine_.CutsAt(edges));
    return {std::move(edges), std::move(slot_sums)};
  }

  const Channel& channel_;
  const StatisticsMap& map_;
  FineCells fine_;
  std::vector<double> totals_;
  Matrix statistics_;  // Of the fine cells, as is the signal.
  std::vector<double> signal_;
  Candidates candidates_;
  Matrix cells_;  // Between the candidates.
};

}  // namespace

std::unique_ptr<Region> MakeEdgeRegion(const Sums& sums, int channel,
                                       const StatisticsMap& map,
                                       const cuts::Objective& layout,
                                       int most_bins) {
  return std::make_unique<EdgeRegion>(sums, channel, map, layout, most_bins);
}

}  // namespace scorequant::design
