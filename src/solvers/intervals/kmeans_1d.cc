#include "solvers/intervals/kmeans_1d.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/error.h"
#include "numerics/matrix.h"
#include "solvers/intervals/branch_and_bound.h"
#include "solvers/intervals/lagrangian.h"
#include "solvers/intervals/sorted_values.h"

namespace scorequant {
namespace {

Intervals IntervalsAt(Atoms atoms, const Cuts& cuts) {
  Intervals intervals;
  for (size_t b = 1; b < cuts.size(); ++b) {
    intervals.lowest.push_back(atoms[cuts[b - 1]].value);
    intervals.highest.push_back(atoms[cuts[b] - 1].value);
    const Moments bin = Moments::Of(Between(atoms, cuts[b - 1], cuts[b]));
    intervals.means.push_back(bin.anchor + bin.offset);
    intervals.scatter += bin.scatter;
  }
  return intervals;
}

// Whether a bin with enough effective rows keeps them as it grows. An atom with
// sums w and q cannot bring W^2 below e Q unless W < e q / 2w, and so light a
// bin has too few anyway if its atoms' w^2 / q add up to less than e.
bool GrowthKeepsEffectiveRows(std::span<const Occupancy> atoms, double floor) {
  double light = 0;
  for (const Occupancy& atom : atoms) {
    if (atom.weight == 0) continue;
    light = std::max(light, floor * atom.squared_weight / atom.weight / 2);
  }
  const auto effective = [](const Occupancy& atom) {
    return atom.weight > 0 ? atom.weight * atom.weight / atom.squared_weight
                           : 0;
  };
  long double weight = 0;
  long double most = 0;
  const Occupancy* begin = atoms.data();
  for (const Occupancy& atom : atoms) {
    weight += atom.weight;
    most += effective(atom);
    for (; weight > light && begin <= &atom; ++begin) {
      weight -= begin->weight;
      most -= effective(*begin);
    }
    if (!(most < floor * (1 - 1e-9))) return false;
  }
  return true;
}

// Whether a bin with enough background keeps it as it grows: positive atoms of
// at least one effective row each have a sum with at least one.
bool GrowthKeepsBackground(std::span<const Occupancy> atoms,
                           const Floors& floors) {
  if (floors.background_rows == 0) return true;
  return floors.background_rows <= 1 &&
         std::ranges::all_of(atoms, [](const Occupancy& atom) {
           return atom.background >= 0 &&
                  atom.background * atom.background >= atom.squared_background;
         });
}

// For each cut, the first one at which a bin from it meets floors that a bin
// cannot break by growing.
std::vector<int> ShortestBins(std::span<const Occupancy> atoms,
                              const Floors& floors) {
  // An atom's weight counts only up to the floor, to spare the sum's digits.
  const double cap = floors.effective_rows > 0 ? kInfinity : floors.weight;
  double rows = 0;
  long double weight = 0;
  long double squared_weight = 0;
  double with_background = 0;  // One such atom is enough.
  const auto add = [&](const Occupancy& atom, double sign) {
    rows += sign * atom.rows;
    with_background += atom.background > 0 ? sign : 0;
    weight += sign * std::min(atom.weight, cap);
    squared_weight += sign * atom.squared_weight;
  };
  const int size = static_cast<int>(atoms.size());
  std::vector<int> shortest(size, size + 1);
  for (int begin = 0, end = 0; begin < size; ++begin) {
    while (end == begin || !floors.MetBy({rows, static_cast<double>(weight),
                                          static_cast<double>(squared_weight),
                                          1, with_background})) {
      if (end == size) return shortest;
      add(atoms[end++], 1);
    }
    shortest[begin] = end;
    add(atoms[begin], -1);
  }
  return shortest;
}

[[noreturn]] void FailInfeasible(const Floors& floors, bool has_negative,
                                 int n_bins) {
  std::string demands;
  const auto add = [&](bool applies, const char* demand) {
    if (applies) demands += Text(demands.empty() ? "" : " and ", demand);
  };
  add(floors.rows > 0, "min_bin_rows");
  add(floors.weight > 0, "min_bin_weight");
  add(floors.effective_rows > 0, "min_bin_effective_rows");
  add(has_negative, "a positive sum of signed weights");
  add(floors.background_rows > 0, "a positive background");
  Fail(Status::kInfeasible, "infeasible: no split of the scores into ",
       Counted(n_bins, "interval"), " gives every bin ", demands,
       "; try fewer bins");
}

}  // namespace

Intervals BestIntervals(Context& context, std::span<const double> values,
                        std::span<const double> weights, int n_bins,
                        const Floors* floors,
                        const OccupancyOfRows& occupancy) {
  const SortedAtoms sorted(context, values, weights,
                           floors != nullptr ? occupancy : nullptr);
  const Atoms atoms = sorted.atoms();
  const std::span<const Occupancy> occupancies = sorted.occupancies();
  Monitor& monitor = context.monitor();
  n_bins = std::min(n_bins, static_cast<int>(atoms.size()));
  if (floors == nullptr) {
    return IntervalsAt(atoms,
                       CutsByPenalty(monitor, atoms, {}, n_bins).value());
  }

  const bool has_negative =
      std::ranges::any_of(occupancies, [](const Occupancy& atom) {
        return atom.weight < 0 || atom.net_weight <= 0;
      });
  const bool monotone =
      !has_negative && GrowthKeepsBackground(occupancies, *floors) &&
      (floors->effective_rows == 0 ||
       GrowthKeepsEffectiveRows(occupancies, floors->effective_rows));
  const std::optional<Cuts> cuts =
      monotone ? CutsByPenalty(monitor, atoms,
                               ShortestBins(occupancies, *floors), n_bins)
               : CutsByRefinement(monitor, atoms, occupancies, *floors, n_bins);
  if (!cuts) FailInfeasible(*floors, has_negative, n_bins);
  return IntervalsAt(atoms, *cuts);
}

}  // namespace scorequant
