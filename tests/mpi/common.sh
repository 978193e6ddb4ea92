# shellcheck shell=bash
# Sourced by the MPI tests, which then run in a folder that holds their rows.
# shellcheck source=tests/installed/common.sh
source "$SOURCE_DIR/tests/installed/common.sh"
# shellcheck source=tools/one_machine_mpi.sh
source "$SOURCE_DIR/tools/one_machine_mpi.sh"

"$BUILD_DIR/bin/mpi_rows" write

# on_ranks N COMMAND...
on_ranks() { mpirun --timeout 120 -n "$@" </dev/null; }

# judge LABELS RULE RETENTION
judge() { "$BUILD_DIR/bin/mpi_rows" judge "$@"; }
