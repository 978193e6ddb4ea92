#!/bin/bash
# The installed adapter, from C and from Fortran, on 1, 2 and 3 ranks.
# shellcheck source=tests/mpi/common.sh
source "$SOURCE_DIR/tests/mpi/common.sh"

libraries=$prefix/$LIBDIR
ldd "$libraries/libscorequant.so" >needed
nm --dynamic --undefined-only "$libraries/libscorequant.so" >>needed
if grep -E 'libmpi|MPI_' needed; then fail "libscorequant.so needs MPI"; fi
grep -oE '\bsq_mpi_[a-z_]+' "$prefix/include/scorequant_mpi.h" | sort >declared
nm --dynamic --defined-only --format=just-symbols "$libraries/libscorequant_mpi.so" |
  sort | diff declared - || fail "the exports are not the header's functions"

on_ranks 3 "$BUILD_DIR/bin/mpi_communicators" --gtest_brief=1

read -ra flags <<<"$(pkg-config --cflags --libs scorequant_mpi)"
read -ra modules <<<"$(pkg-config --variable=fortran_source scorequant_mpi)"
strict=(-Wall -Wextra -pedantic -Werror)
mpicc -std=c99 "${strict[@]}" "$SOURCE_DIR/tests/mpi/fit.c" "${flags[@]}" -o from_c
mpifort -std=f2008 "${strict[@]}" "${modules[@]}" "$SOURCE_DIR/tests/mpi/fit.f90" \
  "${flags[@]}" -o from_fortran

# fit_and_judge PROGRAM BOUNDS...
fit_and_judge() {
  local last=$(($# - 3)) stem rank
  echo "$*"
  rm -f {labels,rule,retention,error}.?
  on_ranks $((last + 1)) "$@"
  for stem in rule retention error; do
    for ((rank = 1; rank <= last; ++rank)); do
      cmp "$stem.0" "$stem.$rank" || fail "the ranks differ in their $stem"
    done
  done
  grep -q 'row 7' error.0 || fail "the error does not name the row"
  ((last == 0)) || grep -q "^rank $last: " error.0 || fail "the error does not name the rank"
  judge <(cat labels.?) rule.0 "$(<retention.0)" || fail "$*"
}

for program in ./from_c ./from_fortran; do
  fit_and_judge $program 0 110000
  fit_and_judge $program 0 101000 110000
  fit_and_judge $program 0 500 70000 110000
  fit_and_judge $program 0 0 30000 110000
done
