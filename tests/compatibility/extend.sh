#!/usr/bin/env bash
# Usage: tests/compatibility/extend.sh [BUILD_FOLDER]
# Freezes what is new in a finished build, build/test by default. This is for
# good, so it refuses to drop or change anything.
# shellcheck source=tests/compatibility/gates.sh
source "$(dirname "$0")/gates.sh"

for name in $(list_names); do
  current_list "$name" >"$name.txt"
  frozen=$here/frozen/$name.txt
  [[ ! -e $frozen ]] || keeps_list "$frozen" "$name.txt" || fail "nothing was written"
done
for library in $(libraries); do
  dump_abi "$build/lib/$library.so" >"$library.abi"
  frozen=$here/frozen/$library.abi
  [[ ! -e $frozen ]] || abidiff --no-added-syms "$frozen" "$library.abi" ||
    fail "nothing was written"
done
cp ./*.txt ./*.abi "$here/frozen"
