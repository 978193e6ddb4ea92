#!/usr/bin/env bash
# Builds the library and the command in build/release, and runs the demo.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install_packages.sh build
cmake --preset release --log-level=WARNING
cmake --build --preset release --parallel "$(nproc)"
build/release/bin/scorequant demo
