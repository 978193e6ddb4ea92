#include "support/oracle.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace scorequant::test {
namespace {

using Real = long double;
using Square = std::vector<std::vector<Real>>;
constexpr double kNothing = -std::numeric_limits<double>::infinity();

// F and the bin sums, with the columns of interest last.
class Moments {
 public:
  Moments(const Sample& sample, const Bins& labels, int n_bins,
          const Goal& goal)
      : sample_(sample),
        goal_(goal),
        d_(sample.columns),
        outside_(d_, std::vector<Real>(d_)),
        sums_(n_bins, std::vector<Real>(d_)),
        weights_(n_bins),
        counts_(n_bins) {
    for (int j = 0; j < d_; ++j) {
      if (std::ranges::count(goal.interest, j) == 0) order_.push_back(j);
    }
    order_.insert(order_.end(), goal.interest.begin(), goal.interest.end());
    for (size_t k = 0; k < goal.outside.size(); ++k) {
      outside_[k / d_][k % d_] =
          goal.outside[order_[k / d_] * d_ + order_[k % d_]];
    }
    unbinned_ = outside_;
    for (int64_t i = 0; i < sample.rows(); ++i) {
      Put(i, labels[i], 1);
      for (int j = 0; j < d_; ++j) {
        for (int k = 0; k < d_; ++k) {
          unbinned_[j][k] += sample.weight(i) * Score(i, j) * Score(i, k);
        }
      }
    }
  }

  void Put(int64_t row, int bin, int sign) {
    const Real w = sign * Real{sample_.weight(row)};
    if (w == 0) return;
    counts_[bin] += sign;
    weights_[bin] += w;
    for (int j = 0; j < d_; ++j) sums_[bin][j] += w * Score(row, j);
  }

  bool Empty(int bin) const { return counts_[bin] == 0; }

  Real Objective() const {
    Square b = outside_;
    for (size_t bin = 0; bin < sums_.size(); ++bin) {
      if (counts_[bin] == 0) continue;
      for (int j = 0; j < d_; ++j) {
        for (int k = 0; k < d_; ++k) {
          b[j][k] += sums_[bin][j] * sums_[bin][k] / weights_[bin];
        }
      }
    }
    return goal_.criterion == "trace" ? MeanFraction(b) : LogRatio(b);
  }

 private:
  Real Score(int64_t row, int j) const { return sample_.at(row, order_[j]); }

  // Clears column j of `a` in the other rows, and does the same to `beside`.
  void Eliminate(int j, Square& a, Square* beside = nullptr) const {
    for (int i = 0; i < d_; ++i) {
      if (i == j) continue;
      const Real factor = a[i][j] / a[j][j];
      for (int k = 0; k < d_; ++k) {
        a[i][k] -= factor * a[j][k];
        if (beside != nullptr) (*beside)[i][k] -= factor * (*beside)[j][k];
      }
    }
  }

  // The last pivots of an elimination are those of the Schur complement.
  Real LogRatio(Square b) const {
    const bool profiled = goal_.criterion == "profiled";
    const int first = profiled ? d_ - std::ssize(goal_.interest) : 0;
    Square f = unbinned_;
    Real sum = 0;
    for (int j = 0; j < d_; ++j) {
      if (b[j][j] <= 1e-11 * f[j][j]) return kNothing;
      if (j >= first) sum += std::log(b[j][j] / f[j][j]);
      Eliminate(j, b);
      Eliminate(j, f);
    }
    return sum;
  }

  Real MeanFraction(Square b) const {
    Square f = unbinned_;
    for (int j = 0; j < d_; ++j) Eliminate(j, f, &b);
    Real sum = 0;
    for (int j = 0; j < d_; ++j) sum += b[j][j] / f[j][j];
    return sum / d_;
  }

  const Sample& sample_;
  const Goal& goal_;
  int d_;
  std::vector<int> order_;
  Square outside_;
  Square unbinned_;
  Square sums_;
  std::vector<Real> weights_;
  std::vector<int64_t> counts_;
};

void Extend(Bins& labels, size_t row, int used, int n_bins,
            const std::function<void(const Bins&)>& visit) {
  if (n_bins - used > static_cast<int>(labels.size() - row)) return;
  if (row == labels.size()) return visit(labels);
  for (int bin = 0; bin <= std::min(used, n_bins - 1); ++bin) {
    labels[row] = bin;
    Extend(labels, row + 1, std::max(used, bin + 1), n_bins, visit);
  }
}

}  // namespace

double OracleObjective(const Sample& sample, const Bins& labels, int n_bins,
                       const Goal& goal) {
  return static_cast<double>(Moments(sample, labels, n_bins, goal).Objective());
}

double OracleRetention(const Sample& sample, const Bins& labels, int n_bins,
                       const Goal& goal) {
  const double objective = OracleObjective(sample, labels, n_bins, goal);
  if (goal.criterion == "trace") return objective;
  return std::exp(objective / (goal.criterion == "profiled"
                                   ? static_cast<double>(goal.interest.size())
                                   : sample.columns));
}

double OracleBestGain(const Sample& sample, const Bins& labels, int n_bins,
                      const Goal& goal, bool group_equal_rows) {
  std::map<std::vector<double>, std::vector<int64_t>> groups;
  for (int64_t i = 0; i < sample.rows(); ++i) {
    if (sample.weight(i) == 0) continue;
    const auto row = sample.scores.begin() + i * sample.columns;
    std::vector<double> key(row, row + sample.columns);
    key.push_back(group_equal_rows ? labels[i] : static_cast<double>(i));
    groups[key].push_back(i);
  }
  Moments moments(sample, labels, n_bins, goal);
  const Real before = moments.Objective();
  double best = kNothing;
  for (const auto& entry : groups) {
    const auto put = [&](int bin, int sign) {
      for (const int64_t row : entry.second) moments.Put(row, bin, sign);
    };
    const int from = labels[entry.second[0]];
    put(from, -1);
    for (int to = 0; to < n_bins && !moments.Empty(from); ++to) {
      if (to == from) continue;
      put(to, 1);
      best = std::max(best, static_cast<double>(moments.Objective() - before));
      put(to, -1);
    }
    put(from, 1);
  }
  return best;
}

void ForEachLabelling(int64_t rows, int n_bins,
                      const std::function<void(const Bins&)>& visit) {
  Bins labels(rows);
  Extend(labels, 0, 0, n_bins, visit);
}

double OracleBestObjective(const Sample& sample, int n_bins, const Goal& goal) {
  double best = kNothing;
  ForEachLabelling(sample.rows(), n_bins, [&](const Bins& labels) {
    best = std::max(best, OracleObjective(sample, labels, n_bins, goal));
  });
  return best;
}

Bins Renamed(const Bins& labels) {
  std::map<int32_t, int32_t> names;
  Bins renamed;
  for (const int32_t label : labels) {
    renamed.push_back(names.emplace(label, names.size()).first->second);
  }
  return renamed;
}

}  // namespace scorequant::test
