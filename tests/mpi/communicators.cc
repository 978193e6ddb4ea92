// The adapter on three ranks. One test spans the life of MPI, which starts
// once.

#include <gmock/gmock.h>
#include <scorequant_mpi.h>

#include <numeric>

#include "allgather.h"
#include "support/sample.h"

namespace scorequant::test {
namespace {

using testing::HasSubstr;

std::string ComplaintAbout(MPI_Comm communicator) {
  return RefusalOf([&] {
           api::Check(sq_mpi_set_communicator, api::Options(), communicator);
         })
      .message;
}

std::string ComplaintAboutHandle(MPI_Fint communicator) {
  return RefusalOf([&] {
           api::Check(sq_mpi_set_fortran_communicator, api::Options(),
                      communicator);
         })
      .message;
}

void ExpectLongMessagesInPieces(int rank) {
  constexpr int kBytes = 41;
  std::vector<char> all(3 * kBytes);
  std::iota(all.begin(), all.end(), 1);
  for (const int longest : {1, 7, kBytes, 3 * kBytes - 1, 3 * kBytes}) {
    std::vector<char> received(all.size());
    EXPECT_EQ(AllGatherBytes(&all[rank * kBytes], received.data(), kBytes,
                             MPI_COMM_WORLD, longest),
              MPI_SUCCESS);
    EXPECT_EQ(received, all);
  }
}

// Ranks 0 and 2 form one group, and rank 1 the other.
void ExpectGroupsToStayApart(int rank) {
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &group);
  const api::Options options;
  api::Check(sq_mpi_set_communicator, options, group);
  const Sample row{1, {rank + 1.0}};
  EXPECT_EQ(InformationOf(row, {0}, 1, options).Matrix("fisher_unbinned")[0][0],
            rank == 1 ? 4 : 1 + 9);

  MPI_Comm bridge = MPI_COMM_NULL;
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &bridge);
  EXPECT_THAT(ComplaintAbout(bridge), HasSubstr("intercommunicator"));
  MPI_Comm_free(&bridge);

  const MPI_Fint freed = MPI_Comm_c2f(group);
  MPI_Comm_free(&group);
  EXPECT_THAT(ComplaintAboutHandle(freed), HasSubstr("not valid"));
  EXPECT_EQ(RefusalOf([&] { MakeTable(row, options); }).status,
            rank == 1 ? SQ_OK : SQ_CALLBACK_FAILED);
}

TEST(Communicators, FromBeforeInitToAfterFinalize) {
  EXPECT_THAT(ComplaintAbout(MPI_COMM_WORLD), HasSubstr("MPI_Init"));
  EXPECT_THAT(ComplaintAboutHandle(0), HasSubstr("MPI_Init"));
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  EXPECT_THAT(ComplaintAbout(MPI_COMM_NULL), HasSubstr("MPI_COMM_NULL"));
  EXPECT_THAT(ComplaintAboutHandle(-5), HasSubstr("not valid"));
  EXPECT_EQ(sq_mpi_set_communicator(nullptr, MPI_COMM_WORLD, nullptr),
            SQ_INVALID_ARGUMENT);
  ExpectLongMessagesInPieces(rank);
  ExpectGroupsToStayApart(rank);

  const api::Options options;
  api::Check(sq_mpi_set_communicator, options, MPI_COMM_WORLD);
  MPI_Finalize();
  EXPECT_THAT(ComplaintAbout(MPI_COMM_WORLD), HasSubstr("MPI_Finalize"));
  EXPECT_EQ(RefusalOf([&] { MakeTable(SixRows(), options); }).status,
            SQ_CALLBACK_FAILED);
}

}  // namespace
}  // namespace scorequant::test
