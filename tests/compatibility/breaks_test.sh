#!/usr/bin/env bash
# Each gate fails on a deliberate break, and passes without it.
# shellcheck source=tests/compatibility/gates.sh
source "$(dirname "$0")/gates.sh"
needs_abidiff

# refuses REASON GATE...: the gate fails, and says why.
refuses() {
  if "${@:2}" >said 2>&1; then fail "$2 passed, but should report '$1'"; fi
  grep -q -- "$1" said || fail "$2 did not report '$1': $(<said)"
}

# stub EDIT [FLAG...]: a library of empty functions, from the header after sed EDIT.
stub() {
  sed -E "$1" "$root/include/scorequant.h" >scorequant.h
  {
    echo '#include "scorequant.h"'
    sed -n '/^SQ_API/ { :more; /;/! { N; b more }; s/;/ {}/p }' scorequant.h
  } >stub.c
  cc -shared -fPIC -w -g -Wl,-soname,libscorequant.so.1 "${@:2}" stub.c -o stub.so
}

baseline=$here/frozen/libscorequant.abi
stub ''
keeps_abi "$baseline" stub.so
stub 's/^SQ_API void sq_rule_destroy.*/&\nSQ_API void sq_rule_polish(sq_rule *rule);/'
keeps_abi "$baseline" stub.so
exports_of stub.so >exports
refuses 'not in exports.txt.*sq_rule_polish' matches_list "$here/frozen/exports.txt" exports

stub '' -Wl,-soname,libscorequant.so.2
refuses SONAME keeps_abi "$baseline" stub.so

narrowed='/sq_table_create\(/ s/int64_t n_rows/int32_t n_rows/'
stub "$narrowed"
refuses sq_table_create keeps_abi "$baseline" stub.so
stub "$narrowed" -g0
refuses 'no debug information' keeps_abi "$baseline" stub.so
stub '/sq_table_create\(/ s/const double/const float/'
refuses sq_table_create keeps_abi "$baseline" stub.so
stub 's/message\[508\]/message[1020]/'
refuses sq_error keeps_abi "$baseline" stub.so
stub '/^typedef.*sq_log_fn/ s/int32_t level/int64_t level/'
refuses sq_log_fn keeps_abi "$baseline" stub.so

stub '/^SQ_API void sq_rule_destroy/ d'
refuses sq_rule_destroy keeps_abi "$baseline" stub.so
exports_of stub.so >exports
refuses 'gone.*sq_rule_destroy' matches_list "$here/frozen/exports.txt" exports

stub 's/define SQ_REFUSED 6/define SQ_REFUSED 16/'
constants_of scorequant.h >constants
refuses 'gone.*SQ_REFUSED 6' matches_list "$here/frozen/constants.txt" constants

# edit_arguments LANGUAGE EDIT FILE...: lists the arguments in "before", and in
# "after" sed EDIT, which must change them.
edit_arguments() {
  "$1_arguments_of" "${@:3}" >before
  sed -E "$2" "${@:3}" >edited
  "$1_arguments_of" edited >after
  if cmp -s before after; then fail "'$2' does not change the arguments in $1"; fi
}

edit_save() {
  edit_arguments fortran "/subroutine sq_rule_save/,/end subroutine/ { $1 }" \
    "$root/capi/fortran/rules.f90"
}
edit_save 's/errmsg\)$/errmsg, sync)/; s/:: stat/&, sync/'
keeps_list before after
for edit in 's/path/file/' 's/, errmsg\)/)/' 's/errmsg\)$/errmsg, sync)/' 's/, optional :: stat/ :: stat/'; do
  edit_save "$edit"
  refuses 'gone.*sq_rule_save(rule, path' keeps_list before after
done
edit_arguments fortran 's/\bweights\b/masses/' "$root/capi/fortran/tables.f90"
refuses 'gone.*sq_table_create(scores, table, weights)' keeps_list before after
edit_arguments fortran 's/\bvalue\b/setting/' "$root/capi/fortran/options.f90"
refuses 'gone.*sq_options%set(name, value)' keeps_list before after

edit_sweep() {
  edit_arguments julia "/^function sweep/,/^end/ { $1 }" "$root"/capi/julia/src/{ScoreQuant,fit}.jl
}
if has_julia; then
  edit_sweep 's/AbstractVector;/AbstractVector, step=1; verbose=false,/'
  keeps_list before after
  for edit in 's/level/confidence/' 's/level::Real=0.95,//' 's/=0.95//' 's/AbstractVector;/AbstractVector, step;/'; do
    edit_sweep "$edit"
    refuses 'gone.*sweep(training, held_out, bin_counts' keeps_list before after
  done
fi

# edit_python MODULE EDIT
edit_python() {
  rm -rf python
  cp -r "$root/capi/python" python
  sed -i -E "$2" "python/libscorequant/$1.py"
  python_arguments_of python >after
  if cmp -s before after; then fail "'$2' does not change the calls in $1.py"; fi
}
list_python >before
edit_python _rule 's/def save\(self, path: PathName/&, sync=True, *, mode=0/'
keeps_list before after
for edit in 's/path/file/' 's/PathName/&, sync/' 's/PathName/&, *, sync/' 's/PathName/&, \//' 's/path/*, path/'; do
  edit_python _rule "/def save/ $edit"
  refuses 'gone.*Rule.save(path)' keeps_list before after
done
edit_python _fit 's/self\.labels\b/self.bins/'
refuses 'gone.*Partition.labels' keeps_list before after
edit_python _errors 's/InputError\(Error, ValueError/InputError(Error/'
refuses 'gone.*InputError is a ValueError' keeps_list before after
edit_python __init__ 's/import Partition, fit, sweep/import Partition, fit/'
refuses 'gone.*sweep(' keeps_list before after

current_list reports | grep -v '^interval.lower ' >fields
refuses 'gone.*interval.lower' matches_list "$here/frozen/reports.txt" fields

# The same field, taken off the list too.
commit() {
  git -C history add --all
  git -C history -c user.name=test -c user.email=test@libscorequant.invalid \
    -c commit.gpgsign=false commit --quiet --message "$1"
}
git init --quiet history
cp -r "$here/frozen" "$here/stored" history
commit 'Freeze'
keeps_history history
cp fields history/frozen/reports.txt
stub "$narrowed"
dump_abi stub.so >history/frozen/libscorequant.abi
echo >>history/stored/plain.json
commit 'Break'
for path in frozen/reports.txt frozen/libscorequant.abi stored/plain.json; do
  refuses "$path does not keep" keeps_history history
done
