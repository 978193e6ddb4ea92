/* An all-gather of any length, where MPI counts in an int. */

#ifndef SCOREQUANT_CAPI_MPI_ALLGATHER_H_
#define SCOREQUANT_CAPI_MPI_ALLGATHER_H_

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kLongestMessage = 1 << 30 };

/* No call to MPI delivers more than `longest` bytes. Returns MPI's status. */
int AllGatherBytes(const void *send, void *receive, int64_t n_bytes,
                   MPI_Comm communicator, int longest);

#ifdef __cplusplus
}
#endif

#endif /* SCOREQUANT_CAPI_MPI_ALLGATHER_H_ */
