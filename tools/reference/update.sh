#!/usr/bin/env bash
# Usage: tools/reference/update.sh [--check PROGRAM]
# Writes options.md and reports.md in docs/reference, from the library in build/test,
# and fortran.md from the module's source.
# With --check it writes nothing, and fails if they are stale.
set -euo pipefail
cd "$(dirname "$0")/../.."

program=${2:-build/test/bin/scorequant_reference}
[[ ${1:-} == --check ]] || cmake --build --preset test --target scorequant_reference

body() {
  if [[ $1 == fortran ]]; then
    awk -f tests/compatibility/fortran_arguments.awk capi/{fortran,mpi}/*.f90 |
      LC_ALL=C sort -u | awk -f tools/reference/fortran_signatures.awk
  else
    "$program" "$1"
  fi
}

for page in options reports fortran; do
  text=$(
    echo "<!-- Written by tools/reference/update.sh, from tools/reference/${page}_preface.md and the library. -->"
    cat "tools/reference/${page}_preface.md"
    body "$page"
  )
  if [[ ${1:-} != --check ]]; then
    echo "$text" >"docs/reference/$page.md"
  elif ! diff "docs/reference/$page.md" - <<<"$text"; then
    echo "docs/reference/$page.md is stale: run tools/reference/update.sh" >&2
    exit 1
  fi
done
