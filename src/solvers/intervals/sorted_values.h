// One-dimensional rows as the exact solvers see them: sorted, with equal values
// merged into atoms. Cut number i lies just before atom i.

#ifndef SCOREQUANT_SOLVERS_INTERVALS_SORTED_VALUES_H_
#define SCOREQUANT_SOLVERS_INTERVALS_SORTED_VALUES_H_

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/context.h"
#include "solvers/common/floors.h"

namespace scorequant {

struct Atom {
  double value;
  double weight;
};
using Atoms = std::span<const Atom>;

// Ascending, from 0 to the number of atoms: one more than there are bins.
using Cuts = std::vector<int>;

// A net weight below this share of the negative weights in it is only what
// rounding left of a cancellation, and does not count as positive.
inline constexpr double kCancelledShare = 4e-13;

// Writes the occupancy of each of the rows.
using OccupancyOfRows =
    std::function<void(std::span<const int32_t> rows, Occupancy* out)>;

class SortedAtoms {
 public:
  // `occupancy` may be empty, and occupancies() then is too.
  SortedAtoms(Context& context, std::span<const double> values,
              std::span<const double> weights,
              const OccupancyOfRows& occupancy);

  Atoms atoms() const { return atoms_.span().first(size_); }
  std::span<const Occupancy> occupancies() const {
    return occupancies_.span().first(occupancies_.empty() ? 0 : size_);
  }

 private:
  Buffer<Atom> atoms_;
  Buffer<Occupancy> occupancies_;
  int64_t size_ = 0;
};

// The weight, mean and scatter of some atoms. Merging adds positive terms only,
// and the mean is an offset from a heavy atom, so no digits cancel.
struct Moments {
  static Moments Of(Atoms atoms);

  double DistanceTo(const Moments& other) const {
    return (other.anchor - anchor) + (other.offset - offset);
  }

  Moments& operator+=(const Moments& other) {
    if (other.weight == 0) return *this;
    const bool heavier = weight >= other.weight;
    const Moments heavy = heavier ? *this : other;
    const Moments light = heavier ? other : *this;
    const double distance = heavy.DistanceTo(light);
    weight = heavy.weight + light.weight;
    const double shift = light.weight / weight * distance;
    anchor = heavy.anchor;
    offset = heavy.offset + shift;
    scatter = heavy.scatter + light.scatter + heavy.weight * shift * distance;
    return *this;
  }

  double weight = 0;
  double anchor = 0;
  double offset = 0;
  double scatter = 0;
};

inline Atoms Between(Atoms atoms, int begin, int end) {
  return atoms.subspan(begin, end - begin);
}

double Scatter(Atoms atoms, const Cuts& cuts);

// Cuts from `begin` to `end` that leave each piece at most one part in `parts`
// of the atoms between them, and of their width.
Cuts Subdivide(Atoms atoms, int begin, int end, int parts);

}  // namespace scorequant

#endif  // SCOREQUANT_SOLVERS_INTERVALS_SORTED_VALUES_H_
