#!/usr/bin/env bash
# Runs the C++ tests under Clang's sanitizers, in build/asan and build/tsan.
#
#   tools/sanitize.sh [asan | asan-short] [tsan]
set -euo pipefail
cd "$(dirname "$0")/.."
(($# > 0)) || set -- asan tsan

# Builds test_NAME for each NAME after the preset, and runs them.
run_suites() {
  local preset=$1
  shift
  cmake --preset "$preset" --log-level=WARNING
  cmake --build "build/$preset" --parallel "$(nproc)" --target "${@/#/test_}"
  local IFS='|'
  ctest --test-dir "build/$preset" --parallel "$(nproc)" --output-on-failure \
    --no-tests=error --tests-regex "^($*)\$"
}

# These repeat on more rows, or more often, the paths that other cases take.
slow='*Million*:*LargeTable:*LargeGrid*:*EquallyOften:*OnFreshRows:*Exhausted'

for preset in "$@"; do
  case $preset in
    asan | asan-short)
      # hardening and sharing make every call, so the short run reaches all layers.
      suites=(base numerics table rule rebin capi hardening sharing)
      [[ $preset == asan-short ]] ||
        suites+=(scores information uncertainty solvers fit certify evaluate design cli allocation)
      GTEST_FILTER=-$slow UBSAN_OPTIONS=print_stacktrace=1 run_suites asan "${suites[@]}"
      ;;
    tsan)
      # The shared BLAS's own threads are not instrumented.
      OPENBLAS_NUM_THREADS=1 run_suites tsan base numerics sharing
      ;;
    *)
      echo "usage: tools/sanitize.sh [asan | asan-short] [tsan]" >&2
      exit 2
      ;;
  esac
done
