#!/bin/bash
# An installation works from another place, through pkg-config and CMake.
# shellcheck source=tests/installed/common.sh
source "$SOURCE_DIR/tests/installed/common.sh"

moved=$scratch/elsewhere
cp -a "$prefix" "$moved"
export PKG_CONFIG_PATH=$moved/$LIBDIR/pkgconfig
if grep -rlF "$prefix" "$moved"; then fail "these files name the old prefix"; fi

uses_moved_library() {
  local found
  found=$(ldd "$1" | awk '/libscorequant\.so/ { print $3 }')
  [[ $found -ef $moved/$LIBDIR/libscorequant.so ]] || fail "$1 loads $found"
}

link_installed cc "$SOURCE_DIR/tools/examples/minimal.c" -o by_pkg_config
"$CMAKE" -S "$SOURCE_DIR/tests/installed/consumer" -B consumer -DCMAKE_PREFIX_PATH="$moved"
"$CMAKE" --build consumer
for program in ./by_pkg_config consumer/minimal; do
  uses_moved_library "$program"
  [[ $("$program") == 'retention 0.983870' ]] || fail "$program"
done

[[ $(pkg-config --variable=fortran_source scorequant) -ef $moved/include/scorequant.f90 ]] ||
  fail "the Fortran source is not found"
if [[ -e $moved/bin/scorequant ]]; then uses_moved_library "$moved/bin/scorequant"; fi
