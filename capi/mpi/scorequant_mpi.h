/* libscorequant_mpi: tables that span the ranks of an MPI communicator.
 * SPDX-License-Identifier: MIT
 *
 * The conventions of scorequant.h hold here too, and so do these.
 *
 * Rows      A table is the union of the ranks' rows, in rank order. A rank may
 *           have few or none. Messages count rows within the rank they name.
 * Calls     Making a table is collective, and so is each fit, split, report,
 *           interval and certificate on it, and adding it to an accumulator,
 *           which then holds the sums of all ranks and must not be merged.
 *           Making or resuming a design is collective if its options hold the
 *           communicator. Calls on rules, partitions and reports are local.
 * Options   All ranks give the same ones, except for `classes`,
 *           `initial_labels`, `threads`, `index_base`, `row_offset`,
 *           `batch_rows` and the log. Give each collective call the options
 *           that hold the communicator, so that a NULL table reaches the rest.
 * Failures  Bad input, differing options, a failed allocation or a cancel on
 *           one rank gives all the same error, and the table stays usable. The
 *           others wait for a rank that skips a call: if your own work fails,
 *           call sq_share_status in place of the next collective call.
 * Limits    Above 100,000 rows with weight, a fit sends sums and not rows, so
 *           the solver `scalar_dp` is refused and `auto` takes `exchange`.
 *           sq_certify_ceiling and sq_certify_optimum refuse several ranks.
 * Results   The same rows on the same ranks and processors give the same bits.
 *           Divided otherwise, they may reach another local optimum, and a
 *           split holds out other rows. Processors may differ between ranks,
 *           but builds of the library should not: a fit fails if the ranks'
 *           rules differ. An accumulator's reports agree to rounding.
 */
#ifndef SCOREQUANT_MPI_H_
#define SCOREQUANT_MPI_H_

#include <mpi.h>
#include <scorequant.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As sq_options_set_ranks, with the rank, the size and the all-gather of
 * `communicator`. This call sends nothing. It fails unless MPI is running, and
 * on MPI_COMM_NULL or an intercommunicator.
 *
 * The communicator is not duplicated: keep it until the last call on a table.
 * Only the thread that calls the library calls MPI, and errors of MPI go to the
 * communicator's own handler. Below MPI_THREAD_SERIALIZED, any thread but MPI's
 * main one is refused. MPI_THREAD_SINGLE, which MPI_Init may give, allows no
 * other threads at all, so this call then sets the option `threads` to 1. */
SQ_API int32_t sq_mpi_set_communicator(sq_options *options,
                                       MPI_Comm communicator, sq_error *error);

/* The same for a Fortran handle. */
SQ_API int32_t sq_mpi_set_fortran_communicator(sq_options *options,
                                               MPI_Fint communicator,
                                               sq_error *error);

#ifdef __cplusplus
}
#endif

#endif /* SCOREQUANT_MPI_H_ */
