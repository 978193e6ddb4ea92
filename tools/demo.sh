#!/usr/bin/env bash
# Builds the library and the command in build/release, and runs the demo.
set -euo pipefail
cd "$(dirname "$0")/.."

source tools/toolchain.sh
use_packages build
build_preset release
build/release/bin/scorequant demo
