#!/bin/bash
# Loading the library starts no thread, even if the host asks its BLAS for some.
# shellcheck source=tests/installed/common.sh
source "$SOURCE_DIR/tests/installed/common.sh"

link_installed cc "$SOURCE_DIR/tests/installed/print_status.c"
for setting in --unset=OPENBLAS_NUM_THREADS OPENBLAS_NUM_THREADS=2; do
  threads=$(env "$setting" ./a.out | awk '$1 == "Threads:" { print $2 }')
  [[ $threads == 1 ]] || fail "$threads threads with $setting"
done
