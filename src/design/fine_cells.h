// The finest cells that no stream's cell or histogram bin straddles. Sums over
// runs of them are exact, for an edge anywhere in the gap between two.

#ifndef SCOREQUANT_DESIGN_FINE_CELLS_H_
#define SCOREQUANT_DESIGN_FINE_CELLS_H_

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "design/sums.h"
#include "solvers/cuts/objective.h"

namespace scorequant::design {

using cuts::Cuts;

class FineCells {
 public:
  // Refers to one layer of the sums.
  FineCells(const Sums& sums, int layer);

  const FitModel& model() const { return *sums_.model(); }
  int size() const { return static_cast<int>(lowers_.size()); }

  // The least and the greatest finite value, as far as the cells tell. The
  // first is the greater if there is none.
  std::pair<double, double> Extent() const;

  // The edge of fewest digits below that cell, which is not the first.
  double Edge(int cut) const;
  // The cut that an edge makes. Nothing if it falls inside a cell.
  std::optional<int> CutAt(double edge) const;
  // The cuts of some edges, and both ends. Fails on an edge inside a cell.
  Cuts CutsAt(const std::vector<double>& edges) const;
  // The nearest edge that falls inside no cell.
  double NearestEdge(double edge) const;

  // Calls visit(bin, sums), where `sums` has the model's slots with their
  // scales applied: in one row, or in a row for each fold.
  void ForEachBin(const Cuts& cuts, bool by_fold,
                  const std::function<void(int, const Matrix&)>& visit) const;

  // Bins x slots.
  Matrix SlotSums(const Cuts& cuts) const;

 private:
  // A cell of a tally, or a bin of a histogram.
  struct Piece {
    double lower;
    double upper;
    int stream;
    size_t totals;        // Where its sums over all folds start.
    const double* folds;  // Null for a histogram.
    double spread;        // The factor on the folds' differences.
    size_t turn = 0;      // Each fold counts as the one so many further on.
  };

  void AddPieces(const StreamSums& own);
  // `sums` has each stream's slots for every fold, one stream after another.
  void AddFolds(const Piece& piece, std::span<double> sums) const;

  const Sums& sums_;
  std::vector<Piece> pieces_;  // Ascending.
  std::vector<double> totals_;
  std::vector<size_t> first_piece_;
  std::vector<double> lowers_;
  std::vector<double> uppers_;
};

}  // namespace scorequant::design

#endif  // SCOREQUANT_DESIGN_FINE_CELLS_H_
