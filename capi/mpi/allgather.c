#include "allgather.h"

#include <string.h>

int AllGatherBytes(const void *send, void *receive, int64_t n_bytes,
                   MPI_Comm communicator, int longest) {
  int rank = 0;
  int size = 0;
  int status = MPI_Comm_size(communicator, &size);
  if (status != MPI_SUCCESS) return status;
  if (n_bytes <= longest / size) {
    return MPI_Allgather(send, (int)n_bytes, MPI_BYTE, receive, (int)n_bytes,
                         MPI_BYTE, communicator);
  }

  /* Each rank broadcasts its part in pieces. */
  status = MPI_Comm_rank(communicator, &rank);
  for (int root = 0; root < size && status == MPI_SUCCESS; ++root) {
    char *part = (char *)receive + root * n_bytes;
    if (root == rank) memcpy(part, send, n_bytes);
    for (int64_t at = 0; at < n_bytes && status == MPI_SUCCESS; at += longest) {
      const int piece = n_bytes - at < longest ? (int)(n_bytes - at) : longest;
      status = MPI_Bcast(part + at, piece, MPI_BYTE, root, communicator);
    }
  }
  return status;
}
