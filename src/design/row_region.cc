// A channel on several features, whose sums are its rows.

#include <algorithm>
#include <array>
#include <numbers>

#include "design/channel_rows.h"
#include "design/region.h"
#include "design/row_baselines.h"
#include "design/shape_search.h"
#include "solvers/cuts/axis.h"

namespace scorequant::design {
namespace {

class RowRegion : public Region {
 public:
  RowRegion(const Sums& sums, int channel, const StatisticsMap& map,
            const cuts::Objective& layout)
      : model_(*sums.model()),
        channel_(model_.channels[channel]),
        kept_(sums, channel, map),
        rows_(kept_.rows()) {
    const Matrix all = kept_.SlotSums(std::vector<int32_t>(rows_.size()), 1);
    totals_.assign(all.values().begin(), all.values().end());
    // The mean of the information in each feature alone.
    constexpr int kRoughBins = 12;
    for (int f = 0; f < rows_.features.columns(); ++f) {
      const cuts::Axis axis = cuts::MakeAxis(rows_, layout, f, kRoughBins);
      rough_ = Stacked(
          rough_, cuts::SumByLabel(rows_.statistics, axis.cells, axis.size()));
    }
    for (double& sum : rough_.values()) sum /= rows_.features.columns();
  }

  const std::vector<double>& totals() const override { return totals_; }
  double share() const override { return kept_.least_share(); }
  Matrix RoughBins() const override { return rough_; }

  Matrix Try(Monitor& monitor, const cuts::Objective& objective,
             const SearchRequest& request) const override {
    cuts::ShapeRequest quick = request.bins;
    quick.quick = true;
    const std::vector<RuleKind> found =
        SearchShape(request.shape, rows_, objective, quick, monitor);
    if (found.empty()) return rough_;
    return Folded(BinsOfRows(monitor, found.back(), rows_.features),
                  BinsOf(found.back()))
        .Whole();
  }

  Searched Search(Monitor& monitor, const cuts::Objective& objective,
                  const SearchRequest& request) const override {
    Searched searched;
    searched.rules =
        SearchShape(request.shape, rows_, objective, request.bins, monitor);
    if (searched.rules.empty()) return searched;
    const int count = static_cast<int>(searched.rules.size());
    searched.chosen = count - 1;
    searched.on_half.count = count;
    searched.on_half.run = [this, &monitor, objective, request,
                            rules = searched.rules](
                               int draw, const HalfSearch::Visit& visit) {
      SearchOnHalf(monitor, objective, request, rules, draw, visit);
    };
    // The noise that a search on some rows fits is only their share of all.
    searched.on_half.factor = kept_.greatest_share();
    // Many trees are about equally good, and the search takes the one whose
    // noise is most favourable. That gain is linear in the noise, so it falls
    // only as the square root of the rows.
    if (request.shape == Shape::kTree)
      searched.on_half.factor *= std::numbers::sqrt2;
    searched.folded = [this, &monitor, rules = searched.rules](int k) {
      return Folded(BinsOfRows(monitor, rules[k], rows_.features),
                    BinsOf(rules[k]));
    };
    return searched;
  }

  std::vector<NamedRule> Baselines(const cuts::Objective& objective,
                                   Shape shape, int bins) const override {
    return FindRowBaselines(model_, rows_, objective, shape, bins);
  }

  bool Exact(const RuleKind& /*rule*/) const override { return share() == 1; }

  std::vector<BinSums> Sum(Monitor& monitor,
                           const std::vector<RuleKind>& rules) const override {
    std::vector<BinSums> sums;
    for (const RuleKind& rule : rules) {
      const std::vector<int32_t> labels =
          BinsOfRows(monitor, rule, rows_.features);
      sums.push_back(
          {kept_.SlotSums(labels, BinsOf(rule)), Folded(labels, BinsOf(rule))});
    }
    return sums;
  }

  Drawing Draw(Monitor& monitor, const RuleKind& rule) const override {
    return DrawRows(rows_, channel_.on, rule,
                    BinsOfRows(monitor, rule, rows_.features));
  }

 private:
  FoldedCells Folded(const std::vector<int32_t>& labels, int bins) const {
    FoldedCells folded{std::vector<Matrix>(
        PartCount(rows_.n_samples), Matrix(bins, rows_.statistics.columns()))};
    for (int i = 0; i < rows_.size(); ++i) {
      AddScaled(1, rows_.statistics.row(i),
                folded.parts[kept_.parts()[i]].row(labels[i]));
    }
    return folded;
  }

  // Each of `rules` is matched by the half's largest rule of no more bins.
  void SearchOnHalf(Monitor& monitor, const cuts::Objective& objective,
                    const SearchRequest& request,
                    const std::vector<RuleKind>& rules, int draw,
                    const HalfSearch::Visit& visit) const {
    cuts::ShapeRequest quick = request.bins;
    quick.quick = true;
    quick.most_bins = BinsOf(rules.back());
    const std::vector<RuleKind> found = SearchShape(
        request.shape,
        kept_.Half(PartsOfHalf(PartCount(rows_.n_samples), quick.seed, draw)),
        objective, quick, monitor);
    const auto labels = BinsUnderEach(monitor, found, rows_.features);
    for (int k = 0; k < std::ssize(rules); ++k) {
      const auto larger =
          std::ranges::upper_bound(found, BinsOf(rules[k]), {}, BinsOf);
      if (larger == found.begin()) continue;
      visit(k, Folded(labels[larger - found.begin() - 1], BinsOf(larger[-1])));
    }
  }

  const FitModel& model_;
  const Channel& channel_;
  ChannelRows kept_;
  const cuts::FeatureRows& rows_;
  std::vector<double> totals_;
  Matrix rough_;
};

}  // namespace

std::unique_ptr<Region> MakeRowRegion(const Sums& sums, int channel,
                                      const StatisticsMap& map,
                                      const cuts::Objective& layout) {
  return std::make_unique<RowRegion>(sums, channel, map, layout);
}

}  // namespace scorequant::design
