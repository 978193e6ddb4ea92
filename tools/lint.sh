#!/usr/bin/env bash
# Runs the formatters, linters and type checkers on source and tests. R and
# Fortran are linted by the tests r_lint and fortran, which need the library.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install_packages.sh build test lint
tools/make_venv.sh

tools/check_layers.sh
git ls-files -z '*.c' '*.cc' '*.h' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' .ci/run capi/r/configure capi/r/cleanup |
  xargs -0 shellcheck --external-sources
build/venv/bin/ruff check --quiet
build/venv/bin/ruff format --check --quiet capi tools tests
MYPYPATH=capi/python build/venv/bin/mypy --strict --no-error-summary \
  --python-version 3.12 --follow-imports=silent \
  tools/bench/{speed,rebin,edges,shapes,figures.py} tools/release/*.py

# SVE allows less than the other instruction sets: see src/base/simd_vectors.h.
git ls-files -z '*_simd.cc' | xargs -0 -n 1 -P "$(nproc)" aarch64-linux-gnu-g++ \
  -std=c++20 -Wall -Wextra -Werror -Isrc -Iinclude -idirafter /usr/include -c -o /dev/null

# clang-tidy spends its time in headers, so it reads each folder as one unit.
cmake --preset test -B build/lint --log-level=WARNING \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 > /dev/null
if ! run-clang-tidy -quiet -j "$(nproc)" -p build/lint > build/lint/tidy.log 2>&1; then
  grep -v -e '^clang-tidy' -e 'warnings generated' build/lint/tidy.log
  exit 1
fi
# C that the bindings and the tests compile for themselves.
mapfile -t c_files < <(git ls-files '*.c')
clang-tidy --quiet "${c_files[@]}" -- -Iinclude -Icapi/mpi \
  -isystem "$(Rscript -e 'cat(R.home("include"))')" \
  -isystem "$(mpicc --showme:incdirs | cut -d ' ' -f 1)" 2> /dev/null
echo "Lint passed."
