# shellcheck shell=bash
# Sourced by the scripts of this folder, whose argument is the build folder.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
build=$(realpath "${1:-$root/build/test}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# shellcheck source=tests/compatibility/surface.sh
source "$here/surface.sh"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Status 77 is a skip.
needs_abidiff() {
  command -v abidiff >/dev/null && return
  echo "Skipped: abidiff is not on PATH."
  exit 77
}

# lacks_nothing COMPLAINT WANTED GIVEN: two sorted files.
lacks_nothing() {
  comm -23 "$2" "$3" | awk -v complaint="$1" '{ print complaint ": " $0 } END { exit NR > 0 }'
}

# keeps_list FROZEN CURRENT
keeps_list() { lacks_nothing "gone from ${1##*/}" "$1" "$2"; }

# matches_list FROZEN CURRENT
matches_list() {
  keeps_list "$1" "$2" &&
    lacks_nothing "not in ${1##*/} (run tests/compatibility/extend.sh)" "$2" "$1"
}

# dump_abi LIBRARY: its exports and their types, without paths or private types.
dump_abi() {
  local dump
  dump=$(abidw --exported-interfaces-only --drop-private-types --drop-undefined-syms \
    --headers-dir "$root/include" \
    --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs \
    --short-locs --type-id-style hash "$1") || return
  # Without debug information abidiff would compare names alone, and pass.
  if exports_of "$1" | grep -vxFf <(grep -oP "elf-symbol-id='\K\w+" <<<"$dump") >&2; then
    echo "these exports of $1 have no debug information" >&2
    return 1
  fi
  echo "$dump"
}

# keeps_abi BASELINE LIBRARY: any status of abidiff but 0 is a break.
keeps_abi() {
  dump_abi "$2" >current.abi && abidiff --no-added-syms "$1" current.abi
}

# The libraries of this build that have a baseline.
libraries() {
  echo libscorequant
  if [[ -e $build/lib/libscorequant_mpi.so ]]; then echo libscorequant_mpi; fi
}

# keeps_history FOLDER: it still has every line and file that a commit gave its
# frozen/ and stored/, and its baselines keep every earlier one.
keeps_history() {
  local commit path status=0
  for commit in $(git -C "$1" rev-list --full-history HEAD -- frozen stored); do
    for path in $(git -C "$1" ls-tree -r --name-only "$commit" frozen stored); do
      git -C "$1" show "$commit:./$path" >earlier
      case $path in
        stored/*) cmp earlier "$1/$path" ;;
        *.abi) abidiff --no-added-syms earlier "$1/$path" ;;
        *) [[ -e $1/$path ]] && keeps_list earlier "$1/$path" ;;
      esac || {
        echo "$path does not keep what it held at $commit"
        status=1
      }
    done
  done
  return $status
}
