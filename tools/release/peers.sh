#!/usr/bin/env bash
# Short runs of the comparisons that judge retention or error, and none that judge
# time. tools/bench/run.sh says where its peers come from.
# shellcheck source=tools/release/common.sh
source "$(dirname "$0")/common.sh"

# meets_targets COMMAND...: its table has verdicts, and all are good.
meets_targets() {
  "$@" | tee table
  grep -qw met table || fail "$* judged nothing"
  if grep -iwE 'missed|undecided|failed' table; then fail "$* falls behind"; fi
}

install_release
enter_scratch
unset SCOREQUANT_DATA

# The limits are so long that a slow machine gives the same runs.
SCOREQUANT_LIBRARY=$prefix/lib/libscorequant.so meets_targets "$root/tools/bench/run.sh" \
  quality --threads 1 --seeds 3 --output "$PWD" \
  --{repeat-seconds,own-limit,python-limit,sklearn-limit,faiss-limit}=1800

export SCOREQUANT_BUILD=$prefix
meets_targets "$root/tools/bench/edges.sh" gain
# GATO-HEP takes minutes and is left out, so its TensorFlow need not be installed.
SCOREQUANT_PYTHON=$root/build/edges_venv/bin/python \
  meets_targets "$root/tools/bench/shapes.sh" error
