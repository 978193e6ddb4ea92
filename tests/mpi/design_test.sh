#!/bin/bash
# scorequant-mpi design gives what one process gives, however files are shared.
# usage: design_test.sh FOLDER_OF_THE_COMMANDS
set -euo pipefail

export PATH="$1:$PATH" LC_ALL=C
# shellcheck source=tools/one_machine_mpi.sh
source "$(dirname "$0")/../../tools/one_machine_mpi.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# A file for each process. Weights are multiples of 1/1024, so that their sums
# are exact in any order.
scorequant demo --examples . >/dev/null
awk -F, -v OFS=, -v CONVFMT=%.17g '
  NR == 1 { header = $0; next }
  !seen[$1]++ { print header >($1 ".csv") }
  NR % 4 == 0 { $3 = int($3 * 1024) / 1024; $6 = int($6 * 1024) / 1024; print >($1 ".csv") }
' mc.csv
in_parts() { sed 's/"mc.csv"/"signal.csv", "ttbar.csv", "diboson.csv"/' "$1"; }
in_parts analysis.toml >parts.toml
in_parts regions.toml >channels.toml
tables=(signal.csv ttbar.csv diboson.csv)
short=(--class process --signal-class signal --weight weight)

# agrees RANKS ARGUMENTS...
agrees() {
  local ranks=$1
  shift
  set -- design "$@" --bins 6 --json
  scorequant "$@" --workspace alone.json --html alone.html --rule alone.rule >alone.out
  on_ranks "$ranks" scorequant-mpi "$@" --workspace spread.json --html spread.html --rule spread.rule >spread.out
  grep -q '"sigma"' alone.out || fail "there is no result"
  for file in alone.*; do
    cmp "$file" "${file/alone/spread}" || fail "$ranks ranks differ on $*"
  done
  rm alone.* spread.*
}

# all_fail TEXT ARGUMENTS...: three ranks end alike, with one message.
all_fail() {
  local text=$1
  shift
  rm -f statuses
  on_ranks 3 sh -c '"$@"; echo $? >>statuses' sh scorequant-mpi design "$@" \
    --on bdt --workspace spread.json >output 2>message
  [[ $(tr -d '\n' <statuses) == 111 ]] || fail "statuses $(<statuses)"
  [[ $(grep -c "^scorequant: .*$text" message) == 1 ]] || fail "not one '$text' in: $(<message)"
  [[ ! -s output && ! -e spread.json ]] || fail "a failed design left a result"
}

agrees 2 parts.toml --on bdt
agrees 3 "${tables[@]}" "${short[@]}" --on bdt # Each rank sees one class.
agrees 3 analysis.toml --on bdt                # Two ranks have no file.
agrees 2 channels.toml --resamples 2
# Thinned rows need a second pass.
for shape in grid tree; do
  agrees 2 "${tables[@]}" "${short[@]}" --on bdt,tags --shape $shape --kept-rows 1000 --resamples 2
done

all_fail 'even one bin' parts.toml --min-bin-rows 99999
all_fail missing.csv "${tables[@]}" missing.csv "${short[@]}"
sed -i '7s/,[^,]*/,nan/' diboson.csv
all_fail 'diboson.csv, line 7' parts.toml
