// mpirun -n RANKS bench_mpi_scaling [SEED [ROWS]]
//
// Times the table and the fit of Gaussian rows, 4e6 by default, with 8 columns
// in 64 bins, and counts the all-gathers. Each rank has one thread.

#include <scorequant_mpi.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include "api.h"

namespace {

constexpr int kScoreColumns = 8;
constexpr int kFittedBins = 64;
constexpr int64_t kBlocks = 400;

struct Traffic {
  int64_t up_to = 0;  // Bytes from each rank.
  int64_t calls = 0;
  int64_t bytes = 0;
  int64_t longest = 0;
};
std::array<Traffic, 3> traffic = {{{16}, {8192}, {INT64_MAX}}};

// Ranks take whole blocks, so the joined rows are the same for any number.
std::vector<double> OwnScores(int64_t rows, int rank, int size) {
  std::vector<double> scores;
  for (int64_t block = kBlocks * rank / size;
       block < kBlocks * (rank + 1) / size; ++block) {
    std::mt19937_64 random(block);
    std::normal_distribution<double> normal;
    std::generate_n(std::back_inserter(scores), rows / kBlocks * kScoreColumns,
                    [&] { return normal(random); });
  }
  return scores;
}

void TimeFit(int64_t seed, int64_t rows) {
  namespace api = scorequant::api;
  int rank = 0, size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const std::vector<double> scores = OwnScores(rows, rank, size);
  const api::Options options = api::Options().Set("seed", seed);
  api::Check(sq_mpi_set_communicator, options, MPI_COMM_WORLD);

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  const auto table = api::Make<api::Table>(
      sq_table_create, scores.data(), std::ssize(scores) / kScoreColumns,
      kScoreColumns, kScoreColumns, 1, nullptr, options);
  const auto partition = api::Make<api::Partition>(sq_partition_create, table,
                                                   kFittedBins, options);
  const double seconds = MPI_Wtime() - start;
  if (rank != 0) return;

  const auto report = api::Make<api::Report>(sq_partition_report, partition);
  std::printf("ranks %d seed %" PRId64
              " seconds %.3f retention %.6f stable %" PRId64 "\n",
              size, seed, seconds, report.Double("retention"),
              report.Int("exchange_stable"));
  for (const Traffic& kind : traffic) {
    if (kind.calls == 0) continue;
    std::printf("  %6" PRId64 " all-gathers of up to %8" PRId64
                " bytes a rank, %10" PRId64 " in all\n",
                kind.calls, kind.longest, kind.bytes);
  }
}

}  // namespace

// MPI's profiling interface sends the library's calls through here.
int MPI_Allgather(const void* sendbuf, int sendcount, MPI_Datatype sendtype,
                  void* recvbuf, int recvcount, MPI_Datatype recvtype,
                  MPI_Comm comm) {
  Traffic& kind =
      *std::ranges::lower_bound(traffic, sendcount, {}, &Traffic::up_to);
  ++kind.calls;
  kind.bytes += sendcount;
  kind.longest = std::max<int64_t>(kind.longest, sendcount);
  return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount,
                        recvtype, comm);
}

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  TimeFit(argc > 1 ? std::stoll(argv[1]) : 0,
          argc > 2 ? std::stoll(argv[2]) : 4000000);
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
