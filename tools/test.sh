#!/usr/bin/env bash
# Builds everything in build/test and runs every test. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install_packages.sh build test
tools/make_venv.sh
# Status 77 says that Julia cannot be had, and its tests then report a skip.
tools/julia.sh --version || (($? == 77))
cmake --preset test --log-level=WARNING
cmake --build --preset test --parallel "$(nproc)"
ctest --preset test --parallel "$(nproc)" "$@"
