#!/usr/bin/env bash
# Every C++ suite under AddressSanitizer and UndefinedBehaviorSanitizer. CI runs
# only some of these, but all that there are for ThreadSanitizer.
set -euo pipefail
tools/sanitize.sh asan
