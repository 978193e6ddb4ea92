#!/bin/bash
# The installed scorequant-mpi, on files of very different lengths.
# shellcheck source=tests/mpi/common.sh
source "$SOURCE_DIR/tests/mpi/common.sh"

command=$prefix/bin/scorequant-mpi
flags=(--bins 5 --weight 2)

# field NAME: its first value in the JSON on standard input.
field() { grep -oE "\"$1\": ?[-+.e0-9]+" | sed -n '1s/.*: *//p'; }

# fit_and_judge RANKS
fit_and_judge() {
  echo "$1 ranks"
  on_ranks "$1" "$command" fit part?.npy "${flags[@]}" --json \
    --rule rule.json --labels labels.csv >fit.json
  [[ $(grep -c '"fit"' fit.json) == 1 ]] || fail "the result was not printed once"
  judge <(tail -n +2 labels.csv) rule.json "$(field retention <fit.json)" || fail "$1 ranks"
  rm rule.json labels.csv
}

# all_fail STATUS TEXT ARGUMENTS...: three ranks end alike, with one message.
all_fail() {
  local status=$1 text=$2
  shift 2
  rm -f statuses
  on_ranks 3 sh -c '"$@"; echo $? >>statuses' sh "$command" "$@" >output 2>message
  cat message
  [[ $(tr -d '\n' <statuses) == "$status$status$status" ]] || fail "statuses $(<statuses)"
  [[ $(grep -c '^scorequant: ' message) == 1 ]] || fail "not one message"
  grep -q "^scorequant: .*$text" message || fail "the message lacks '$text'"
  [[ ! -s output && ! -e rule.json ]] || fail "a failed fit left a result"
}

# With five ranks, one has no file.
for ranks in 1 2 3 5; do fit_and_judge $ranks; done

"$prefix/bin/scorequant" fit part?.npy "${flags[@]}" --holdout 0.3 --json >alone.json
on_ranks 3 "$command" fit part?.npy "${flags[@]}" --holdout 0.3 --json >spread.json
awk -v alone="$(field jackknife_estimate <alone.json)" \
  -v error="$(field standard_error <alone.json)" \
  -v spread="$(field jackknife_estimate <spread.json)" \
  'BEGIN { exit !(alone > 0 && (alone - spread) ^ 2 < 2 * (4 * error) ^ 2) }' ||
  fail "the held-out retentions differ by more than four standard errors"

head -c 5000 part3.npy >short.npy
{ head -c -16 part3.npy; printf '\377%.0s' {1..8}; tail -c 8 part3.npy; } >nan.npy
for bad in missing.npy short.npy nan.npy; do
  all_fail 1 $bad fit part[012].npy $bad "${flags[@]}" --rule rule.json
done
all_fail 1 nowhere fit part?.npy "${flags[@]}" --rule nowhere/rule.json
all_fail 1 scalar_dp fit part?.npy "${flags[@]}" --columns 0 --solver scalar_dp
all_fail 2 'only fit' report part?.npy --label 2
