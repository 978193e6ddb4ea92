#!/usr/bin/env bash
# Builds everything in build/test and runs every test. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

source tools/toolchain.sh
use_packages build test
tools/make_venv.sh
# Status 77 says that Julia cannot be had, and its tests then report a skip.
tools/julia.sh --version || (($? == 77))
build_preset test
ctest --preset test --parallel "$(nproc)" "$@"
