#!/usr/bin/env bash
# A short run of each fuzzer, in the build that the part `sanitizers` uses too.
set -euo pipefail
tools/fuzz/run.sh 20
