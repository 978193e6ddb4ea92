#include "table/bin_sums.h"

#include <cmath>
#include <type_traits>

#include "base/error.h"
#include "numerics/dimension.h"
#include "numerics/linear_algebra.h"
#include "numerics/products.h"
#include "table/row_sample.h"

namespace scorequant {
namespace {

constexpr double kShareTolerance = 1e-5;

using OneBin = std::integral_constant<int, 1>;

// Calls add(sums), for kOthers + d sums in each bin.
template <int kOthers, typename Bins>
void AddInPlace(Bins, auto d, double* sums, const auto& add) {
  if constexpr (std::is_same_v<Bins, OneBin>) {
    WithLocalSums<kOthers, 1>(d, sums, add);
  } else {
    add(sums);
  }
}

// The first pass gives the weights and the origins. parts(i, add) calls
// add(bin, scaled weight) for each bin in which row i counts.
void SumWeights(Context& context, const Table& table, auto n_bins,
                const auto& parts, BinSums& sums) {
  enum { kCount, kWeight, kAbsolute, kSquared, kScore };
  const int width = kScore + table.columns();
  const double* scale = table.scaling().columns.data();
  const auto add_rows = [&](RowRange range, auto d, double* bins) {
    for (int64_t i = range.begin; i < range.end; ++i) {
      const double* score = table.row(i).data();
      parts(i, [&](int b, double w) {
        double* __restrict bin = bins + b * (kScore + d);
        bin[kCount] += 1;
        bin[kWeight] += w;
        bin[kAbsolute] += std::abs(w);
        bin[kSquared] += table.SquaredWeight(w);
        for (int j = 0; j < d; ++j) {
          bin[kScore + j] += std::abs(w) * (score[j] * scale[j]);
        }
      });
    }
  };
  const std::vector<double> totals = context.SumOverRows(
      table.rows(), int64_t{n_bins} * width,
      [&](RowRange range, std::span<double> chunk) {
        WithDimension(table.columns(), [&](auto d) {
          AddInPlace<kScore>(n_bins, d, chunk.data(),
                             [&](double* bins) { add_rows(range, d, bins); });
        });
      });
  for (int b = 0; b < sums.n_bins(); ++b) {
    const double* bin = totals.data() + int64_t{b} * width;
    sums.counts.push_back(static_cast<int64_t>(bin[kCount]));
    sums.weights.push_back(bin[kWeight]);
    sums.absolute_weights.push_back(bin[kAbsolute]);
    sums.squared_weights.push_back(bin[kSquared]);
    if (bin[kAbsolute] == 0) continue;
    for (int j = 0; j < table.columns(); ++j) {
      sums.origins(b, j) = bin[kScore + j] / bin[kAbsolute];
    }
  }
}

// The second gives the moments about those origins.
void SumResiduals(Context& context, const Table& table, auto n_bins,
                  const auto& parts, BinSums& sums) {
  const int columns = table.columns();
  const int64_t first_width = int64_t{sums.n_bins()} * columns;
  const double* scale = table.scaling().columns.data();
  const auto add_rows = [&](RowRange range, auto d, double* firsts,
                            std::span<double> seconds) {
    Products<decltype(d)> products(d, seconds);
    for (int64_t i = range.begin; i < range.end; ++i) {
      const double* score = table.row(i).data();
      parts(i, [&](int b, double w) {
        const double* origin = sums.origins.row(b).data();
        products.Add(
            w, [&](int j) { return score[j] * scale[j] - origin[j]; },
            firsts + b * d);
      });
    }
    products.Flush();
  };
  const std::vector<double> totals = context.SumOverRows(
      table.rows(), first_width + columns * columns,
      [&](RowRange range, std::span<double> chunk) {
        WithDimension(columns, [&](auto d) {
          AddInPlace<0>(n_bins, d, chunk.data(), [&](double* firsts) {
            add_rows(range, d, firsts, chunk.subspan(first_width));
          });
        });
      });
  const std::span<const double> all(totals);
  sums.first_moments = Matrix(sums.n_bins(), columns, all.first(first_width));
  sums.second_moments = Matrix(columns, columns, all.subspan(first_width));
}

BinSums SumRows(Context& context, const Table& table, auto n_bins,
                const auto& parts) {
  BinSums sums;
  sums.scaling = table.scaling();
  sums.origins = Matrix(n_bins, table.columns());
  sums.sample = SampleOfRows(context, table);
  SumWeights(context, table, n_bins, parts, sums);
  SumResiduals(context, table, n_bins, parts, sums);
  return sums;
}

void CheckShares(Strided<const double> shares, int64_t i) {
  double sum = 0;
  for (int b = 0; b < shares.columns; ++b) {
    if (!(shares(i, b) >= 0)) {
      Fail(Status::kInvalidData, "row ", Row{i}, ": the share of bin ",
           Index{b}, " is ", shares(i, b), ", but must be at least 0");
    }
    sum += shares(i, b);
  }
  if (std::abs(sum - 1) > kShareTolerance) {
    Fail(Status::kInvalidData, "row ", Row{i}, ": the shares sum to ", sum,
         ", not 1");
  }
}

void Rescale(const Scaling& target, BinSums& sums) {
  Scaling change;
  change.weight = target.weight / sums.scaling.weight;
  for (int j = 0; j < sums.columns(); ++j) {
    change.columns.push_back(target.columns[j] / sums.scaling.columns[j]);
  }
  for (int b = 0; b < sums.n_bins(); ++b) {
    sums.weights[b] *= change.weight;
    sums.absolute_weights[b] *= change.weight;
    sums.squared_weights[b] *= change.weight * change.weight;
    for (int j = 0; j < sums.columns(); ++j) {
      sums.origins(b, j) *= change.columns[j];
      sums.first_moments(b, j) *= change.weight * change.columns[j];
    }
  }
  for (int i = 0; i < sums.columns(); ++i) {
    for (int j = 0; j < sums.columns(); ++j) {
      sums.second_moments(i, j) *=
          change.weight * change.columns[i] * change.columns[j];
    }
  }
  sums.scaling = target;
}

// With e = old origin - new origin: m' = m + W e and Q' = Q + m e' + e m'.
void MoveOrigins(const Matrix& origins, BinSums& sums) {
  const Matrix shift = Sum(sums.origins, origins, -1);
  AddCrossProducts(sums.first_moments.values().data(), shift.values().data(),
                   sums.n_bins(), sums.columns(), sums.second_moments.values());
  for (int b = 0; b < sums.n_bins(); ++b) {
    AddScaled(sums.weights[b], shift.row(b), sums.first_moments.row(b));
  }
  AddCrossProducts(shift.values().data(), sums.first_moments.values().data(),
                   sums.n_bins(), sums.columns(), sums.second_moments.values());
  sums.origins = origins;
}

}  // namespace

Matrix BinSums::Means() const {
  Matrix means(n_bins(), columns());
  for (int b = 0; b < n_bins(); ++b) {
    if (weights[b] == 0) continue;
    for (int j = 0; j < columns(); ++j) {
      means(b, j) = origins(b, j) + first_moments(b, j) / weights[b];
    }
  }
  return means;
}

Matrix BinSums::Scatter() const {
  Matrix offsets(n_bins(), columns());
  for (int b = 0; b < n_bins(); ++b) {
    if (weights[b] == 0) continue;
    for (int j = 0; j < columns(); ++j) {
      offsets(b, j) = first_moments(b, j) / weights[b];
    }
  }
  Matrix scatter = Sum(second_moments, WeightedGram(offsets, weights), -1);
  for (int i = 0; i < columns(); ++i) {
    for (int j = 0; j < i; ++j) scatter(j, i) = scatter(i, j);
  }
  return scatter;
}

double BinSums::EffectiveRows(int bin) const {
  if (squared_weights[bin] == 0) return 0;
  return weights[bin] / squared_weights[bin] * weights[bin];
}

void BinSums::Merge(BinSums other) {
  const Scaling common = Scaling::Common(scaling, other.scaling);
  Rescale(common, *this);
  Rescale(common, other);
  Matrix merged = origins;
  for (int b = 0; b < n_bins(); ++b) {
    if (other.absolute_weights[b] == 0) continue;
    const double share = other.absolute_weights[b] /
                         (absolute_weights[b] + other.absolute_weights[b]);
    for (int j = 0; j < columns(); ++j) {
      merged(b, j) += share * (other.origins(b, j) - origins(b, j));
    }
  }
  MoveOrigins(merged, *this);
  MoveOrigins(merged, other);
  for (int b = 0; b < n_bins(); ++b) counts[b] += other.counts[b];
  AddScaled(1, other.weights, weights);
  AddScaled(1, other.absolute_weights, absolute_weights);
  AddScaled(1, other.squared_weights, squared_weights);
  first_moments = Sum(first_moments, other.first_moments);
  second_moments = Sum(second_moments, other.second_moments);
  sample = MergedSample(sample, other.sample);
}

BinSums SumBins(Context& context, const Table& table, const Labels& labels) {
  const auto parts = [&table, labels](int64_t i, const auto& add) {
    if (table.weight(i) != 0) add(labels[i], table.scaled_weight(i));
  };
  return SumRows(context, table, labels.n_bins(), parts);
}

BinSums SumSharedBins(Context& context, const Table& table,
                      Strided<const double> shares) {
  const int n_bins = static_cast<int>(shares.columns);
  return SumRows(context, table, n_bins, [&](int64_t i, const auto& add) {
    CheckShares(shares, i);
    for (int b = 0; b < n_bins; ++b) {
      const double w = table.scaled_weight(i) * shares(i, b);
      if (w != 0) add(b, w);
    }
  });
}

BinSums SumTable(Context& context, const Table& table, Weighting weighting) {
  const bool absolute = weighting == Weighting::kAbsolute;
  return SumRows(context, table, OneBin(), [&](int64_t i, const auto& add) {
    const double w = table.scaled_weight(i);
    if (table.weight(i) != 0) add(0, absolute ? std::abs(w) : w);
  });
}

}  // namespace scorequant
