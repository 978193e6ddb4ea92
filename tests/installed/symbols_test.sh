#!/bin/bash
# What the installed library offers to the loader, and what it asks of it.
# shellcheck source=tests/installed/common.sh
source "$SOURCE_DIR/tests/installed/common.sh"

library=$prefix/$LIBDIR/libscorequant.so

cc -E -P "$prefix/include/scorequant.h" | grep -oE '\bsq_[a-z_0-9]+\(' | tr -d '(' | sort >declared
exported_functions | diff declared - || fail "the exports are not the header's functions"

soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
[[ $soname == libscorequant.so.1 ]] || fail "the SONAME is $soname"

# Hosts such as Julia may load an older libstdc++ of their own.
ceiling=GLIBCXX_3.4.29
newest=$(objdump -T "$library" | grep -oE 'GLIBCXX_[0-9.]+' | sort -V | tail -1)
printf '%s\n' "$newest" "$ceiling" | sort -VC || fail "needs $newest, past $ceiling"
