#!/usr/bin/env bash
# Programs that were linked against the baselines can use these libraries.
# shellcheck source=tests/compatibility/gates.sh
source "$(dirname "$0")/gates.sh"
needs_abidiff

for library in $(libraries); do
  baseline=$here/frozen/$library.abi
  keeps_abi "$baseline" "$build/lib/$library.so" || fail "$library breaks its ABI"
  abidiff "$baseline" current.abi ||
    fail "$library has more than its baseline: run tests/compatibility/extend.sh"
done
