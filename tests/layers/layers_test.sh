#!/usr/bin/env bash
# The layer check passes includes that run with the layers, and no others.
set -euo pipefail
check=$(realpath "$(dirname "$0")/../../tools/check_layers.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect STATUS FILE INCLUDE, for a tree of that one file.
expect() {
  local tree status=0
  tree=$(mktemp -d -p "$work")
  mkdir -p "$tree"/{src,capi,tools/cli,"$(dirname "$2")"}
  echo "#include \"$3\"" >"$tree/$2"
  "$check" "$tree" >/dev/null 2>&1 || status=$?
  if ((status != $1)); then
    echo "FAILED: $2 with $3 gave the status $status" >&2
    exit 1
  fi
}

expect 0 src/fit/a.cc solvers/lloyd/b.h
expect 1 src/solvers/lloyd/a.cc fit/b.h
expect 1 src/solvers/lloyd/a.h solvers/exchange/b.h
expect 0 capi/a.cc capi/reports/b.h
expect 1 capi/reports/a.cc capi/b.h
expect 0 tools/cli/commands/a.cc io/text/b.h
expect 1 tools/cli/io/a.cc commands/b.h
expect 1 tools/cli/commands/a.cc rule/b.h
expect 1 capi/mpi/a.c base/b.h
expect 1 src/unlisted/a.cc base/b.h
expect 0 src/files/linux_calls.cc madvise.h
expect 1 tools/cli/a.cc madvise.h
