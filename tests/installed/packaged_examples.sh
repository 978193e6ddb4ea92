#!/bin/bash
# For tools/check_packages.sh: the demo and the four examples, from installed
# files alone.
# shellcheck source=tests/installed/common.sh
source "$SOURCE_DIR/tests/installed/common.sh"

share=$prefix/share/scorequant
examples=$share/examples
unset SCOREQUANT_LIBRARY

run_example() {
  rm -f rule.json
  "$@" | tee output
  grep -qx 'retention 0.938921' output || fail "wrong retention from $*"
  grep -q '%' output || fail "no interval from $*"
  [[ -s rule.json ]] || fail "no rule from $*"
}

"$prefix/bin/scorequant" demo >output
grep -qi retention output || fail "the demo gives no retention"

cp "$examples/events.csv" .

link_installed cc "$examples/example.c" -lm
run_example ./a.out

link_installed gfortran "$(pkg-config --variable=fortran_source scorequant)" \
  "$examples/example.f90"
run_example ./a.out

export R_LIBS=$scratch/r-library
R=R "$SOURCE_DIR/tests/r/install.sh" "$share/r" "$R_LIBS" >output 2>&1 ||
  fail "the R package does not install: $(<output)"
run_example Rscript --vanilla "$examples/example.R"

# Status 77 says that Julia cannot be had, which julia.sh reports.
"$SOURCE_DIR/tools/julia.sh" --version || exit $(($? != 77))
export JULIA_DEPOT_PATH=$scratch/depot:
run_example "$SOURCE_DIR/tools/julia.sh" -O0 --project="$share/julia" "$examples/example.jl"
