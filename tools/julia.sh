#!/usr/bin/env bash
# Usage: tools/julia.sh [JULIA ARGUMENTS...]
# Runs Julia in the project of the ScoreQuant package. Without Julia it exits
# with 77, which ctest counts as a skip, or with 1 if CI=true.
# If julia is not on PATH, micromamba installs one from conda-forge. Keep its lib
# folder off LD_LIBRARY_PATH, since it holds another OpenBLAS.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/scorequant/julia
# shellcheck source=tools/conda/conda.sh
source "$root/tools/conda/conda.sh"

# The marker tells a whole installation from an interrupted one, and the lock
# keeps parallel tests from installing at once.
install_julia() (
  mkdir -p "$(dirname "$prefix")"
  exec 9>"$prefix.lock"
  flock 9
  [[ -e $prefix/installed ]] && exit
  echo "Installing Julia from conda-forge into $prefix" >&2
  rm -rf "$prefix"
  from_conda_forge create "$prefix" 'julia>=1.10' &&
    touch "$prefix/installed"
)

# The environment is never activated: its lib folder has another OpenBLAS.
if command -v julia >/dev/null; then
  julia=julia
elif [[ -e $prefix/installed ]]; then
  julia=$prefix/bin/julia
elif find_conda >/dev/null; then
  install_julia
  julia=$prefix/bin/julia
else
  echo "The Julia tests were skipped: put julia (https://julialang.org/install)," \
    "micromamba, mamba or conda on PATH." >&2
  if [[ ${CI:-} == true ]]; then
    echo "With CI=true, that is a failure." >&2
    exit 1
  fi
  exit 77
fi

exec "$julia" --startup-file=no --project="$root/capi/julia" "$@"
