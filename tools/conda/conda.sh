# shellcheck shell=bash
# Sourced by the scripts that make environments from conda-forge.

# Prints the first of micromamba, mamba and conda that this user has. A shell
# that was set up for one may have it as a function, and its path in a variable.
find_conda() {
  local name
  for name in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
    type -P "$name" && return
  done
  return 1
}

# from_conda_forge create|install PREFIX PACKAGE_OR_OPTION...
from_conda_forge() {
  "$(find_conda)" "$1" --yes --quiet --prefix "$2" \
    --override-channels --channel conda-forge "${@:3}" >&2
}
