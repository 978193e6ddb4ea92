#include "solvers/intervals/sorted_values.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "base/error.h"

namespace scorequant {
namespace {

// An integer that is ordered as the atom's value is.
uint64_t SortKey(const Atom& atom) {
  const auto bits = std::bit_cast<int64_t>(atom.value);
  return bits ^ ((bits >> 63) | std::numeric_limits<int64_t>::min());
}

// One stable radix pass on the leading bits in which the keys differ.
// `each(visit)` visits the atoms. Returns the end of each bucket in `sorted`.
template <typename Each>
std::vector<uint32_t> Distribute(const Each& each, size_t count, Atom* sorted) {
  uint64_t least = std::numeric_limits<uint64_t>::max();
  uint64_t most = 0;
  each([&](const Atom& atom) {
    least = std::min(least, SortKey(atom));
    most = std::max(most, SortKey(atom));
  });
  if (least > most) return {};
  const int bits = std::min<int>(16, std::bit_width(count));
  const int shift =
      std::max(0, static_cast<int>(std::bit_width(most - least)) - bits);
  std::vector<uint32_t> next(((most - least) >> shift) + 1);
  each([&](const Atom& atom) { ++next[(SortKey(atom) - least) >> shift]; });
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  each([&](const Atom& atom) {
    sorted[next[(SortKey(atom) - least) >> shift]++] = atom;
  });
  return next;
}

constexpr size_t kFewAtoms = 24;

// A radix sort that leaves every atom within kFewAtoms places of where it
// belongs.
void SortRoughly(std::span<Atom> atoms, std::vector<Atom>& scratch) {
  scratch.assign(atoms.begin(), atoms.end());
  const std::vector<uint32_t> ends = Distribute(
      [&](const auto& visit) { std::ranges::for_each(scratch, visit); },
      atoms.size(), atoms.data());
  if (ends.size() == 1) return;
  uint32_t begin = 0;
  for (const uint32_t end : ends) {
    if (end - begin > kFewAtoms) {
      SortRoughly(atoms.subspan(begin, end - begin), scratch);
    }
    begin = end;
  }
}

void SortBucket(std::span<Atom> atoms, std::vector<Atom>& scratch) {
  if (atoms.size() > kFewAtoms) SortRoughly(atoms, scratch);
  for (size_t i = 1; i < atoms.size(); ++i) {
    const Atom atom = atoms[i];
    size_t j = i;
    for (; j > 0 && atom.value < atoms[j - 1].value; --j) {
      atoms[j] = atoms[j - 1];
    }
    atoms[j] = atom;
  }
}

// Sorts the rows that have weight. With `by_row`, each one's number takes the
// place of its weight.
Atoms SortRows(Context& context, std::span<const double> values,
               std::span<const double> weights, bool by_row,
               std::span<Atom> sorted) {
  std::vector<uint32_t> ends = Distribute(
      [&](const auto& visit) {
        for (size_t i = 0; i < values.size(); ++i) {
          if (weights[i] == 0) continue;
          visit(Atom{values[i], by_row ? static_cast<double>(i) : weights[i]});
        }
      },
      values.size(), sorted.data());
  ends.insert(ends.begin(), 0);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

  std::vector<std::vector<Atom>> scratch(context.threads());
  context.ForEach(std::ssize(ends) - 1, [&](int64_t b, int worker) {
    SortBucket(sorted.subspan(ends[b], ends[b + 1] - ends[b]), scratch[worker]);
  });
  return sorted.first(ends.back());
}

}  // namespace

SortedAtoms::SortedAtoms(Context& context, std::span<const double> values,
                         std::span<const double> weights,
                         const OccupancyOfRows& occupancy) {
  constexpr int64_t kMostRows = int64_t{1} << 30;
  if (std::ssize(values) > kMostRows) {
    Fail(Status::kLimitExceeded, "the exact one-dimensional solver takes at ",
         "most ", kMostRows, " rows, not ", values.size());
  }
  atoms_ = Buffer<Atom>(std::ssize(values));
  const bool by_row = static_cast<bool>(occupancy);
  const int64_t rows =
      std::ssize(SortRows(context, values, weights, by_row, atoms_.span()));
  if (by_row) {
    occupancies_ = Buffer<Occupancy>(rows);
    context.ForEachChunk(rows, [&](RowRange range, int) {
      std::vector<int32_t> numbers(range.size());
      Atom* atom = &atoms_[range.begin];
      for (int32_t& number : numbers) {
        number = static_cast<int32_t>(atom->weight);
        (atom++)->weight = weights[number];
      }
      occupancy(numbers, &occupancies_[range.begin]);
    });
  }
  for (int64_t i = 0; i < rows; ++i) {
    if (size_ > 0 && atoms_[i].value == atoms_[size_ - 1].value) {
      atoms_[size_ - 1].weight += atoms_[i].weight;
      if (by_row) occupancies_[size_ - 1] += occupancies_[i];
    } else if (size_++ < i) {
      atoms_[size_ - 1] = atoms_[i];
      if (by_row) occupancies_[size_ - 1] = occupancies_[i];
    }
  }
}

Moments Moments::Of(Atoms atoms) {
  if (atoms.empty()) return {};
  const double anchor =
      std::ranges::max_element(atoms, {}, &Atom::weight)->value;
  double weight = 0;
  double sum = 0;
  for (const Atom& atom : atoms) {
    weight += atom.weight;
    sum += atom.weight * (atom.value - anchor);
  }
  const double offset = sum / weight;
  double scatter = 0;
  for (const Atom& atom : atoms) {
    const double residual = (atom.value - anchor) - offset;
    scatter += atom.weight * residual * residual;
  }
  return {weight, anchor, offset, scatter};
}

double Scatter(Atoms atoms, const Cuts& cuts) {
  double scatter = 0;
  for (size_t b = 1; b < cuts.size(); ++b) {
    scatter += Moments::Of(Between(atoms, cuts[b - 1], cuts[b])).scatter;
  }
  return scatter;
}

Cuts Subdivide(Atoms atoms, int begin, int end, int parts) {
  const int most = (end - begin + parts - 1) / parts;
  const double width = (atoms[end - 1].value - atoms[begin].value) / parts;
  Cuts cuts = {begin};
  while (cuts.back() < end) {
    const Atoms rest =
        Between(atoms, cuts.back(), std::min(end, cuts.back() + most));
    const auto beyond =
        std::ranges::upper_bound(rest, rest[0].value + width, {}, &Atom::value);
    cuts.push_back(cuts.back() + static_cast<int>(beyond - rest.begin()));
  }
  return cuts;
}

}  // namespace scorequant
