#!/bin/bash
# usage: tools/bench/mpi_scaling.sh [BUILD_DIR [SEEDS]]
# Fits on 1 and on 2 ranks of this machine, and prints the ratio of the summed
# times. The two may take different paths, so one seed alone says little.
set -euo pipefail

program=${1:-build/test}/bin/bench_mpi_scaling
seeds=${2:-5}
# shellcheck source=tools/one_machine_mpi.sh
source "$(dirname "$0")/../one_machine_mpi.sh"

for ((seed = 0; seed < seeds; ++seed)); do
  mpirun -n 1 "$program" "$seed"
  mpirun -n 2 "$program" "$seed"
done | awk '{ print; fflush() }
  $1 == "ranks" { seconds[$2] += $6 }
  END { if (seconds[2]) printf "2 ranks are %.2f times as fast as 1\n", seconds[1] / seconds[2] }'
