#include "solvers/lloyd/lloyd.h"

#include <gtest/gtest.h>

#include <cmath>

#include "capi/handles.h"
#include "solvers/exchange/move_scan.h"
#include "solvers/lloyd/assign_simd.h"
#include "solvers/lloyd/seeding.h"
#include "support/sample.h"
#include "support/simd_targets.h"

namespace scorequant::test {
namespace {

TEST(Lloyd, LeavingOwnRowsOutMakesMostMovesOfTheExchange) {
  constexpr int kBins = 24;
  const api::Table handle = MakeTable(GaussianSample(4000, 16, 1));
  const Table& table = static_cast<sq_table*>(handle)->table;
  Monitor monitor;
  Context context(1, monitor);
  const WhitenedBasis basis(SumTable(context, table), Criterion());
  const WorkRows rows(table, {});
  const FloatRows floats = MakeFloatRows(context, rows, basis);
  const auto moves_left = [&](bool leave_own_out) {
    Random random(1, 0);
    Centroids centroids{KMeansPlusPlus(monitor, floats, kBins, random),
                        Matrix::Identity(16)};
    auto assignment = Assignment::Empty(floats, kBins);
    RunLloyd(context, floats, basis, basis.objective,
             {.steps = 1000, .leave_own_out = leave_own_out}, centroids,
             assignment);
    const int32_t* labels = assignment.labels.data();
    const auto state = ExchangeState::Of(
        SumWhitened(context, rows, basis, labels, kBins), basis);
    return ScanMoves(context, rows, basis, labels, state.value(),
                     {.policy = MovePolicy()})
        .candidates.size();
  };
  EXPECT_LT(2 * moves_left(true), moves_left(false));
}

TEST(Lloyd, SharesRowsAsTheDefinitionForEachSimdTarget) {
  constexpr int kBins = 5;
  constexpr double kTemperature = 0.7;
  const AffineRule rule{
      {0},
      Matrix(kBins, 1, std::vector{-2.0, -1.0, 0.0, 1.0, 3.0}),
      {1, 0.25, 0, 0.5, 2}};
  FloatRows rows;
  rows.Resize(3 * FloatRows::kTileRows, 1);
  Random random(1, 0);
  WhitenedSums expected(kBins, 1);
  for (int64_t i = 0; i < rows.size(); ++i) {
    const double x = rows.column(0)[i] =
        static_cast<float>(4 * random.Uniform() - 2);
    const double w = rows.column(1)[i] = static_cast<float>(random.Uniform());
    const auto share = [&](int b) {
      return std::exp(-(rule.offsets[b] + rule.slopes(b, 0) * x) /
                      kTemperature);
    };
    double total = 0;
    for (int b = 0; b < kBins; ++b) total += share(b);
    for (int b = 0; b < kBins; ++b) {
      expected.sums(b, WhitenedSums::kWeight) += w * share(b) / total;
      expected.sums(b, WhitenedSums::kPoint) += w * x * share(b) / total;
    }
  }
  ForEachSimdTarget([&] {
    WhitenedSums found(kBins, 1);
    ShareRows(rows, PackedRule(rule), {0, rows.size()}, kTemperature,
              found.sums.values().data());
    for (int b = 0; b < kBins; ++b) {
      for (const int j : {WhitenedSums::kWeight, WhitenedSums::kPoint}) {
        EXPECT_NEAR(found.sums(b, j), expected.sums(b, j), 1e-4);
      }
    }
  });
}

}  // namespace
}  // namespace scorequant::test
