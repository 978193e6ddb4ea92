#include "design/candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "solvers/cuts/blur.h"

namespace scorequant::design {
namespace {

constexpr int kCandidates = 256;
constexpr int kMostCandidates = 1024;
// A fine cell is a spike if it has this many candidates' share, and not just
// because the rows are few.
constexpr double kSpike = 4;
constexpr double kSpikeRows = 10;

void AddNormalized(const std::vector<double>& part, double share,
                   std::vector<double>& shares) {
  const double total = std::accumulate(part.begin(), part.end(), 0.0);
  // A part that overflows or vanishes says nothing about where to cut.
  if (total > 0 && std::isnormal(total)) AddScaled(share / total, part, shares);
}

// m^2 / (n + V) in the shortest runs of cells whose yield is known to about a
// third, taken from each end in turn. Each run's is spread like its |m|.
std::vector<double> InformationIn(const Matrix& statistics,
                                  const cuts::Objective& objective,
                                  int column) {
  constexpr double kRunRows = 10 - 1e-6;  // Clear of ties with unit weights.
  const int n = statistics.rows();
  std::vector<double> information(n);
  std::vector<double> run(statistics.columns());
  for (const bool upwards : {true, false}) {
    const auto cell = [&](int i) { return upwards ? i : n - 1 - i; };
    std::ranges::fill(run, 0);
    double size = 0;
    for (int i = 0, first = 0; i < n; ++i) {
      const std::span<const double> row = statistics.row(cell(i));
      AddScaled(1, row.first(objective.first_derivative()), run);
      run[column] += row[column];
      size += std::abs(row[column]);
      const double yield = run[cuts::kFloorYield];
      if (yield <= 0 || size == 0 ||
          yield * yield < kRunRows * run[cuts::kFloorVariance]) {
        continue;
      }
      const double density =
          run[column] * run[column] * objective.Weight(run) / size;
      for (; first <= i; ++first) {
        information[cell(first)] +=
            density * std::abs(statistics(cell(first), column));
      }
      std::ranges::fill(run, 0);
      size = 0;
    }
  }
  return information;
}

// Of each fine cell in the mixture. They sum to 1.
std::vector<double> MixtureShares(const Matrix& statistics,
                                  const cuts::Objective& objective) {
  const int n = statistics.rows();
  std::vector<double> shares(n);
  std::vector<double> part(n);
  for (int i = 0; i < n; ++i) part[i] = statistics(i, cuts::kFloorRows);
  AddNormalized(part, static_cast<double>(objective.interest.size()), shares);
  for (const int parameter : objective.interest) {
    const int column = objective.first_derivative() + parameter;
    for (int i = 0; i < n; ++i) part[i] = std::abs(statistics(i, column));
    AddNormalized(part, 1, shares);
    AddNormalized(InformationIn(statistics, objective, column), 0.5, shares);
  }
  std::vector<double> normalized(n);
  AddNormalized(shares, 1, normalized);
  return normalized;
}

// A 40th of the cells, if at this density they held 10,000 effective rows. It
// shrinks with their cube root, as the best width for a distribution function
// does, and a bin's yield is a difference of that function.
double BlurWidth(double yield, double variance, int cells) {
  constexpr double kWidest = 1.0 / 12;
  if (yield <= 0) return cells * kWidest;
  const double per_row = std::max(variance, 0.0) / yield / yield / cells;
  return cells * std::min(std::cbrt(1e4 * per_row) / 40, kWidest);
}

// The density of effective rows near each cell comes from a first blur, which
// has one width for all that are not `solid`.
std::vector<double> BlurWidths(const Matrix& cells,
                               const std::vector<bool>& solid) {
  const int n = cells.rows();
  const Matrix all = cuts::SumBetween(cells, {0, n});
  const double common = BlurWidth(all(0, cuts::kFloorYield) / n,
                                  all(0, cuts::kFloorVariance) / n, n);
  std::vector<double> widths(n);
  Matrix near(n, 2);
  for (int i = 0; i < n; ++i) {
    widths[i] = solid[i] ? 0 : common;
    near(i, 0) = cells(i, cuts::kFloorYield);
    near(i, 1) = cells(i, cuts::kFloorVariance);
  }
  near = cuts::Diffuse(std::move(near), widths, 0);
  for (int i = 0; i < n; ++i) {
    if (!solid[i]) widths[i] = BlurWidth(near(i, 0), near(i, 1), n);
  }
  return widths;
}

}  // namespace

Candidates FindCandidates(const FineCells& fine, const Matrix& statistics,
                          const std::vector<double>& rows,
                          const cuts::Objective& objective, int most_bins) {
  const int n = fine.size();
  const int count = std::clamp(4 * most_bins, kCandidates, kMostCandidates);
  std::vector<double> shares = MixtureShares(statistics, objective);
  std::vector<bool> spikes(n);
  for (int i = 0; i < n; ++i) {
    spikes[i] = shares[i] > kSpike / count && rows[i] >= kSpikeRows;
    shares[i] = std::min(shares[i], kSpike / count);
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);

  Candidates found{{0}, {0}, {}};
  // Not a half, on which sums of equal shares could fall exactly.
  double position = 0.4999371;
  double open_window = -1;
  for (int cut = 1; cut < n; ++cut) {
    position += (total > 0 ? shares[cut - 1] / total : 1.0 / n) * count;
    const int digits = cuts::SignificantDigits(fine.Edge(cut));
    const bool kept = n <= count || spikes[cut - 1] || spikes[cut];
    const double window = std::floor(position);
    if (kept || window != open_window) {
      found.cuts.push_back(cut);
      found.digits.push_back(digits);
      open_window = kept ? -1 : window;
    } else if (digits < found.digits.back()) {
      found.cuts.back() = cut;
      found.digits.back() = digits;
    }
  }
  found.cuts.push_back(n);
  found.digits.push_back(0);
  std::vector<bool> solid;
  for (size_t c = 1; c < found.cuts.size(); ++c) {
    solid.push_back(spikes[found.cuts[c - 1]]);
  }
  found.blur_widths =
      BlurWidths(cuts::SumBetween(statistics, found.cuts), solid);
  return found;
}

}  // namespace scorequant::design
