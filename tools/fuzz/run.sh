#!/usr/bin/env bash
# Fuzzes the readers, in the build that has AddressSanitizer and
# UndefinedBehaviorSanitizer.
#
#   tools/fuzz/run.sh SECONDS [TARGET...]
#
# Each .cc file here is a target, and runs for SECONDS. Its corpus, its log and
# any input that fails stay in build/fuzz/TARGET, and a later run goes on from
# that corpus.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:?usage: tools/fuzz/run.sh SECONDS [TARGET...]}
shift
mapfile -t known < <(basename --suffix .cc tools/fuzz/*.cc)
(($# > 0)) || set -- "${known[@]}"
for target in "$@"; do
  [[ -e tools/fuzz/$target.cc ]] || {
    echo "no target '$target': choose among ${known[*]}" >&2
    exit 2
  }
done

# After the magic string: version 1, the header's length, the header, 48 bytes.
npy_seed() {
  printf '\001\000\100\000%-63s\n%048d' \
    "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }" 0
}

# seed TARGET FOLDER
seed() {
  case $1 in
    analysis) cp tools/fuzz/*.toml "$2" ;;
    frames) printf '\005\0\0\0\0\0\0\0\010\0\0\0\0\0\0\0rows\0%08d' 0 >"$2/rows" ;;
    npy)
      npy_seed '<f8' False '3, 2' >"$2/rows"
      npy_seed '>i4' True '4, 3' >"$2/columns"
      npy_seed '<f4' False '12,' >"$2/list"
      ;;
    rows | sums) for kind in {0..4}; do printf '%s31%s' "$kind" 01234567890 >"$2/$kind"; done ;;
    rule)
      cp tests/data/rule_format_1.json "$2"
      # Most mutations would otherwise be spent on the hashes.
      for rule in tests/compatibility/stored/*.json; do
        sed -E '/training_hashes/ s/, [0-9]+//3g' "$rule" >"$2/${rule##*/}"
      done
      ;;
    text)
      printf 'a,"b ""c""",weight\r\n1.5,-2e3,1\r\n3,4,0\r\n' >"$2/csv"
      printf 'Title\n\n"";"a";"b"\n"1";0,5;NA\n"2";1;2\n' >"$2/comma"
      printf '# a b\n 1.0D+00\t2.5-100\n 3 4\n' >"$2/blanks"
      ;;
    workspace)
      sed -n '/R"(/,/)";/{s/.*R"(//;s/)";//;p}' tests/rebin/small_workspace.h >"$2/small"
      ;;
  esac
}

# fuzz SECONDS TARGET
fuzz() {
  local out=build/fuzz/$2
  if UBSAN_OPTIONS=print_stacktrace=1 "build/asan/bin/fuzz_$2" "$out/corpus" \
    -max_total_time="$1" -timeout=60 -max_len=4096 -malloc_limit_mb=512 \
    -dict=tools/fuzz/words.dict -artifact_prefix="$out/" >"$out/log" 2>&1; then
    echo "$2: $(tail -n 1 "$out/log")"
  else
    printf '%s FAILED:\n%s\n' "$2" "$(tail -n 60 "$out/log")" >&2
    return 1
  fi
}
export -f fuzz

cmake --preset asan --log-level=WARNING
cmake --build build/asan --parallel "$(nproc)" --target "${@/#/fuzz_}"
for target in "$@"; do
  mkdir -p "build/fuzz/$target/corpus"
  seed "$target" "build/fuzz/$target/corpus"
done
printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$@"' fuzz "$seconds"
