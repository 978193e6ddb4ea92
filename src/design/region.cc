#include "design/region.h"

namespace scorequant::design {

void BinSums::Append(const BinSums& other) {
  slots = Stacked(slots, other.slots);
  folded.parts.resize(other.folded.parts.size());
  for (size_t p = 0; p < folded.parts.size(); ++p) {
    folded.parts[p] = Stacked(folded.parts[p], other.folded.parts[p]);
  }
}

FoldedCells FoldedBetween(const FineCells& fine, const StatisticsMap& map,
                          const Cuts& cuts) {
  const int samples = static_cast<int>(fine.model().samples.size());
  FoldedCells folded{std::vector<Matrix>(
      PartCount(samples),
      Matrix(static_cast<int>(cuts.size()) - 1, map.columns()))};
  fine.ForEachBin(cuts, true, [&](int bin, const Matrix& sums) {
    for (int f = 0; f < kFolds; ++f) {
      for (int s = 0; s < samples; ++s) {
        map.AddSample(s, sums.row(f), folded.parts[PartOf(s, f)].row(bin));
      }
    }
  });
  return folded;
}

}  // namespace scorequant::design
