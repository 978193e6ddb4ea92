#include "table/bin_sums.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/error.h"
#include "numerics/linear_algebra.h"
#include "table/passes_simd.h"
#include "table/row_sample.h"

namespace scorequant {
namespace {

constexpr double kShareTolerance = 1e-5;

// parts(range, add) calls add(bin, rows) for rows whose bins start at `bin`.
using AddPart = std::function<void(int64_t bin, const ChunkRows&)>;
using Parts = std::function<void(RowRange, const AddPart&)>;

// The first pass gives the weights and the origins.
void SumWeights(Context& context, const Table& table, const Parts& parts,
                BinSums& sums) {
  const int d = sums.columns();
  const int64_t scores_at = int64_t{sums.n_bins()} * WeightSums::kWidth;
  const std::vector<double> totals = context.SumOverRows(
      table.rows(), scores_at + std::ssize(sums.origins.values()),
      [&](RowRange range, std::span<double> chunk) {
        parts(range, [&](int64_t bin, ChunkRows rows) {
          AddWeights(rows, &chunk[bin * WeightSums::kWidth]);
          rows.weights.weighting = Weighting::kAbsolute;
          AddMoments(rows,
                     {sums.scaling.columns.data(), sums.origins.values().data(),
                      &chunk[scores_at + bin * d]});
        });
      });
  for (int64_t b = 0; b < sums.n_bins(); ++b) {
    const double* bin = &totals[b * WeightSums::kWidth];
    sums.counts.push_back(static_cast<int64_t>(bin[WeightSums::kCount]));
    sums.weights.push_back(bin[WeightSums::kWeight]);
    sums.absolute_weights.push_back(bin[WeightSums::kAbsolute]);
    sums.squared_weights.push_back(bin[WeightSums::kSquared]);
    for (int j = 0; j < d && sums.absolute_weights[b] != 0; ++j) {
      sums.origins(b, j) =
          totals[scores_at + b * d + j] / sums.absolute_weights[b];
    }
  }
}

// The second gives the moments about those origins.
void SumResiduals(Context& context, const Table& table, const Parts& parts,
                  BinSums& sums) {
  const int d = sums.columns();
  const int64_t second_at = int64_t{sums.n_bins()} * d;
  const std::vector<double> totals = context.SumOverRows(
      table.rows(), second_at + d * d,
      [&](RowRange range, std::span<double> chunk) {
        parts(range, [&](int64_t bin, const ChunkRows& rows) {
          AddMoments(rows,
                     {sums.scaling.columns.data(), sums.origins.row(bin).data(),
                      &chunk[bin * d], chunk.subspan(second_at),
                      rows.labels == nullptr ? 0 : d});
        });
      });
  const std::span<const double> all(totals);
  sums.first_moments = Matrix(sums.n_bins(), d, all.first(second_at));
  sums.second_moments = Matrix(d, d, all.subspan(second_at));
}

BinSums SumRows(Context& context, const Table& table, int n_bins,
                const Parts& parts) {
  BinSums sums;
  sums.scaling = table.scaling();
  sums.origins = Matrix(n_bins, table.columns());
  sums.sample = SampleOfRows(context, table);
  SumWeights(context, table, parts, sums);
  SumResiduals(context, table, parts, sums);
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
  const auto parts = [&](RowRange range, const AddPart& add) {
    add(0, {table.scores().data, table.columns(), table.weights(), range,
            labels.values(), labels.n_bins(), labels.first()});
  };
  return SumRows(context, table, labels.n_bins(), parts);
}

BinSums SumSharedBins(Context& context, const Table& table,
                      Strided<const double> shares) {
  const int n_bins = static_cast<int>(shares.columns);
  constexpr int64_t kBlockRows = 512;
  const auto parts = [&](RowRange range, const AddPart& add) {
    std::array<double, kBlockRows> weights{};
    for (int64_t first = range.begin; first < range.end; first += kBlockRows) {
      const int64_t count = std::min(kBlockRows, range.end - first);
      for (int64_t k = 0; k < count; ++k) CheckShares(shares, first + k);
      for (int b = 0; b < n_bins; ++b) {
        for (int64_t k = 0; k < count; ++k) {
          weights[k] = table.scaled_weight(first + k) * shares(first + k, b);
        }
        add(b, {table.row(first).data(),
                table.columns(),
                {.raw = weights.data(), .unit = table.weights().unit},
                {0, count}});
      }
    }
  };
  return SumRows(context, table, n_bins, parts);
}

BinSums SumTable(Context& context, const Table& table, Weighting weighting) {
  return SumRows(context, table, 1, [&](RowRange range, const AddPart& add) {
    add(0, ChunkRows::Of(table, range, weighting));
  });
}

}  // namespace scorequant
