#include "table/bin_sums.h"

#include <gtest/gtest.h>

#include <cmath>

#include "capi/handles.h"
#include "support/sample.h"
#include "support/simd_targets.h"

namespace scorequant::test {
namespace {

// Some weights are negative, and the rows without weight would overflow.
Sample AwkwardSample(int columns) {
  Sample sample = GaussianSample(500, columns, columns);
  for (int64_t i = 0; i < sample.rows(); ++i) {
    if (i % 7 == 0) sample.weights[i] *= -0.25;
    if (i % 150 == 3) sample.weights[i] = 0;
    for (int j = 0; j < columns; ++j) {
      sample.at(i, j) = sample.weights[i] == 0 ? 1e308 : 1e-9 * sample.at(i, j);
    }
  }
  return sample;
}

void ExpectPlainSums(const Table& table, const Bins& bins,
                     const BinSums& sums) {
  const int d = table.columns();
  std::vector<int64_t> counts(sums.n_bins());
  Matrix weights(sums.n_bins(), 3);
  Matrix first(sums.n_bins(), d);
  Matrix centre(sums.n_bins(), d);
  Matrix second(d, d);
  for (int64_t i = 0; i < table.rows(); ++i) {
    const double w = table.scaled_weight(i);
    if (w == 0) continue;
    const auto r = [&](int j) {
      return table.row(i)[j] * sums.scaling.columns[j] -
             sums.origins(bins[i], j);
    };
    ++counts[bins[i]];
    AddScaled(1, std::vector{w, std::abs(w), w * w}, weights.row(bins[i]));
    for (int j = 0; j < d; ++j) {
      first(bins[i], j) += w * r(j);
      centre(bins[i], j) += std::abs(w) * r(j);
      for (int k = 0; k < d; ++k) second(j, k) += w * r(j) * r(k);
    }
  }
  EXPECT_EQ(sums.counts, counts);
  const auto expect_near = [](const Matrix& a, const Matrix& b) {
    for (size_t k = 0; k < a.values().size(); ++k) {
      ASSERT_NEAR(a.values()[k], b.values()[k], 1e-11) << k;
    }
  };
  for (int b = 0; b < sums.n_bins(); ++b) {
    EXPECT_NEAR(sums.weights[b], weights(b, 0), 1e-11);
    EXPECT_NEAR(sums.absolute_weights[b], weights(b, 1), 1e-11);
    EXPECT_NEAR(sums.squared_weights[b], weights(b, 2), 1e-11);
  }
  expect_near(centre, Matrix(sums.n_bins(), d));
  expect_near(sums.first_moments, first);
  expect_near(sums.second_moments, second);
  // The scale comes from the rows that have weight.
  EXPECT_GT(second(d - 1, d - 1), 1);
}

TEST(BinSums, AreThePlainSumsForEachSimdTargetAndWidth) {
  Monitor monitor;
  Context context(1, monitor);
  for (const int columns : {1, 2, 3, 4, 5, 16, 19}) {
    SCOPED_TRACE(columns);
    const Sample sample = AwkwardSample(columns);
    Bins bins(sample.rows());
    for (int64_t i = 0; i < sample.rows(); ++i) bins[i] = i * i % 11;
    uint64_t fingerprint = 0;
    for (int64_t i = 0; i < sample.rows(); ++i) {
      if (sample.weights[i] == 0) continue;
      fingerprint +=
          HashRow(std::span(sample.scores).subspan(i * columns, columns));
    }
    ForEachSimdTarget([&] {
      const api::Table made =
          MakeTable(sample, api::Options().Set("weight_kind", "signed"));
      const Table& table = static_cast<const sq_table*>(made)->table;
      EXPECT_EQ(table.row_counts().fingerprint, fingerprint);
      ExpectPlainSums(table, bins, SumBins(context, table, Labels(bins, 11)));
      ExpectPlainSums(table, Bins(sample.rows()), SumTable(context, table));
    });
  }
}

}  // namespace
}  // namespace scorequant::test
