#!/usr/bin/env bash
# Each rule in stored/ gives rows.csv the bins that were stored beside it.
# shellcheck source=tests/compatibility/gates.sh
source "$(dirname "$0")/gates.sh"

stored=$here/stored
scorequant() { "$build/bin/scorequant" "$@" --quiet; }

for rule in "$stored"/*.json; do
  scorequant apply "$rule" "$stored/rows.csv" | diff "${rule%.json}.bins.csv" - ||
    fail "$rule gives other bins"
done

# A rule of format 1 is affine, and does not say so.
kinds=$(grep -ohP 'kName = \K"\w+"' "$root"/src/rule/*.h | grep -v affine)
for kind in $kinds; do
  grep -q "\"kind\": $kind" "$stored"/*.json || fail "no stored rule is of the kind $kind"
done

# bin_counts FLAG FILE
bin_counts() {
  scorequant report "$stored/rows.csv" --columns a,b "$@" --json | tr -d ' \n' |
    grep -oP '"bin_counts":\[\K[0-9,]+'
}
expected=$(tail -n +2 "$stored/plain.bins.csv" | sort -n | uniq -c | awk '{ print $1 }' | paste -sd,)
for labels in "$stored"/plain.bins.{csv,npy}; do
  [[ $(bin_counts --labels "$labels") == "$expected" ]] || fail "$labels is misread"
done

sed 's/"format_version": 1/"format_version": 9000/' "$stored/plain.json" >newer.json
if scorequant apply newer.json "$stored/rows.csv" 2>said; then fail "a newer format was read"; fi
grep 'format_version 9000' said || fail "a newer format is refused without its version"
