#!/usr/bin/env bash
# Usage: tools/install_packages.sh [--check] GROUP...
# Installs the Debian packages that are missing from the named groups (build,
# test, lint, release), and says which. Other systems must have them already.
# With --check it installs nothing, and fails if any is missing.
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build pkg-config libopenblas-pthread-dev
    libgfortran-12-dev libspdlog-dev libhwy-dev libboost-dev
    nlohmann-json3-dev libcli11-dev libtomlplusplus-dev"
  [test]="libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev gfortran
    make git file dpkg-dev clang libclang-rt-dev libopenmpi-dev openmpi-bin
    r-base-core r-base-dev r-cran-testthat r-cran-processx r-cran-lintr
    locales chromium python3-venv
    abigail-tools"
  [lint]="clang-format clang-tidy shellcheck python3-venv
    g++-aarch64-linux-gnu"
  [release]="ccache r-cran-remotes g++-aarch64-linux-gnu qemu-user"
)

check=false
if [[ ${1:-} == --check ]]; then check=true && shift; fi

if ! command -v dpkg-query > /dev/null; then
  if $check; then exit 1; fi
  echo "This is not Debian, so no packages are installed." >&2
  exit 0
fi

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    state=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" \
      2> /dev/null || true)
    [[ $state == installed ]] || missing+=("$package")
  done
done
[[ ${#missing[@]} -gt 0 ]] || exit 0
if $check; then exit 1; fi

echo "Installing with apt-get: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
[[ $(id -u) -eq 0 ]] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq --yes --no-install-recommends \
  "${missing[@]}" > /dev/null
