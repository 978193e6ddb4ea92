// Times branch and bound on Gaussian rows with two columns in three bins. Fails
// unless every table is proved.

#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <random>
#include <vector>

#include "api.h"

namespace {

namespace api = scorequant::api;

constexpr int kColumns = 2;
constexpr int kBins = 3;

api::Table GaussianTable(int rows, int seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform(0.5, 1.5);
  std::vector<double> scores(rows * kColumns);
  std::vector<double> weights(rows);
  for (double& score : scores) score = normal(random);
  for (double& weight : weights) weight = uniform(random);
  return api::Make<api::Table>(sq_table_create, scores.data(), rows, kColumns,
                               kColumns, 1, weights.data(), nullptr);
}

// The time includes the fit that gives the incumbent.
bool Prove(const char* criterion, int rows, int seed) {
  const api::Table table = GaussianTable(rows, seed);
  const api::Options options =
      api::Options().Set("criterion", criterion).SetInts("interest", {0});
  const std::clock_t start = std::clock();
  const auto report =
      api::Make<api::Report>(sq_certify_optimum, table, kBins, options);
  const double seconds =
      static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const int64_t nodes = report.Int("nodes_explored");
  std::printf("%-9s %4d %4d %-16s %10" PRId64 " %8.3f %9.2f\n", criterion, rows,
              seed, report.String("status").c_str(), nodes, seconds,
              static_cast<double>(nodes) / seconds / 1e6);
  return report.String("status") == "optimal";
}

}  // namespace

int main() try {
  std::puts(
      "criterion rows seed status                nodes    CPU s  Mnodes/s");
  bool proved = true;
  for (int seed = 0; seed < 5; ++seed) proved &= Prove("d", 48, seed);
  for (int seed = 0; seed < 5; ++seed) proved &= Prove("profiled", 48, seed);
  return proved ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
