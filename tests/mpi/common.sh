# shellcheck shell=bash
# Sourced by the MPI tests, which then run in a folder that holds their rows.
# shellcheck source=tests/installed/common.sh
source "$SOURCE_DIR/tests/installed/common.sh"
# shellcheck source=tools/one_machine_mpi.sh
source "$SOURCE_DIR/tools/one_machine_mpi.sh"

"$BUILD_DIR/bin/mpi_rows" write

# judge LABELS RULE RETENTION
judge() { "$BUILD_DIR/bin/mpi_rows" judge "$@"; }
