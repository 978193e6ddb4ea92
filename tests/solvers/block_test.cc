#include <gtest/gtest.h>

#include "numerics/random.h"
#include "solvers/common/block_simd.h"
#include "support/simd_targets.h"

namespace scorequant::test {
namespace {

TEST(Block, SumsHaveTheBitsOfPlainLoopsForEachSimdTarget) {
  Random random(1, 0);
  for (const int size : {1, 3, 8, 11, 27, 99}) {
    std::vector<double> x(size);
    for (double& value : x) value = random.Uniform();
    Matrix upper(size, size);
    std::vector<double> products(size);
    std::vector<double> distances(size);
    for (int k = 0; k < size; ++k) {
      for (int j = 0; j < size; ++j) {
        upper(k, j) = j < k ? 0 : random.Uniform() - 0.5;
        products[j] += x[k] * upper(k, j);
        distances[j] += (x[k] - upper(k, j)) * (x[k] - upper(k, j));
      }
    }
    ForEachSimdTarget([&] {
      std::vector<double> found(size);
      MultiplyUpper(x, upper, found);
      EXPECT_EQ(found, products);
      SquaredDistances(x, upper, found);
      EXPECT_EQ(found, distances);
    });
  }
}

}  // namespace
}  // namespace scorequant::test
