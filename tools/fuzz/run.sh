#!/usr/bin/env bash
# Fuzzes the readers under AddressSanitizer and UndefinedBehaviorSanitizer.
#
#   tools/fuzz/run.sh SECONDS [rule] [npy] [text] [workspace]
#
# Each target runs for SECONDS. Its corpus, its log and any input that fails
# stay in build/fuzz/TARGET, and a later run goes on from that corpus.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:?usage: tools/fuzz/run.sh SECONDS [rule] [npy] [text] [workspace]}
shift
(($# > 0)) || set -- rule npy text workspace

flags=(-std=c++20 -O1 -gline-tables-only -ffp-contract=off -D_GLIBCXX_ASSERTIONS
  "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all
  -DFMT_HEADER_ONLY -DHWY_COMPILE_ONLY_STATIC '-DSCOREQUANT_VERSION="fuzz"'
  -I. -Iinclude -Isrc -Itools/common)

# Compiles its arguments as one unit, which reads each header once.
compile() {
  local object=$1 source
  shift
  for source in "$@"; do echo "#include \"$source\""; done >"$object.cc"
  if [[ ! -e $object || -n $(find include capi src tools/{cli,common,fuzz} \
    -newer "$object" \( -name '*.cc' -o -name '*.h' \) -print -quit) ]]; then
    clang++ "${flags[@]}" -Itools/cli -c "$object.cc" -o "$object"
  fi
}

# Links the target's objects with what every call of the C ABI needs. Functions
# that the target never reaches may stay undefined.
link_with_library() {
  compile build/fuzz/base.o src/{base,files,numerics}/*.cc
  compile build/fuzz/capi.o capi/{arguments,call,options,report}.cc \
    capi/options/*.cc capi/reports/report.cc
  clang++ "${flags[@]}" build/fuzz/{base,capi}.o "$out"/*.o -o "$out/fuzz" \
    -no-pie -Wl,--unresolved-symbols=ignore-all -lhwy -lopenblas
}

build_rule() {
  compile "$out/core.o" src/information/{criterion,whitening}.cc src/rule/*.cc \
    src/scores/{ratios,transform}.cc src/table/*.cc src/evaluate/rule_on_table.cc
  compile "$out/target.o" tools/fuzz/rule.cc capi/{rule,table,transform}.cc \
    capi/reports/descriptions.cc
  link_with_library
}

build_workspace() {
  compile "$out/cuts.o" src/solvers/cuts/*.cc
  compile "$out/core.o" src/rebin/*.cc
  compile "$out/target.o" tools/fuzz/workspace.cc capi/{.,reports}/rebin.cc \
    src/design/{analysis,yields}.cc src/rule/json_fields.cc src/table/names.cc
  link_with_library
}

build_table() {
  compile build/fuzz/io.o tools/cli/io/{.,text}/*.cc src/files/*.cc
  clang++ "${flags[@]}" -Itools/cli "tools/fuzz/$target.cc" build/fuzz/io.o \
    -o "$out/fuzz"
}

# After the magic string: version 1, the header's length, the header, 48 bytes.
npy_seed() {
  printf '\001\000\100\000%-63s\n%048d' \
    "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }" 0
}

for target in "$@"; do
  out=build/fuzz/$target
  mkdir -p "$out/corpus"
  case $target in
    rule)
      build_rule
      cp tests/data/rule_format_*.json "$out/corpus"
      ;;
    npy)
      build_table
      npy_seed '<f8' False '3, 2' >"$out/corpus/rows"
      npy_seed '>i4' True '4, 3' >"$out/corpus/columns"
      npy_seed '<f4' False '12,' >"$out/corpus/list"
      ;;
    text)
      build_table
      printf 'a,"b ""c""",weight\r\n1.5,-2e3,1\r\n3,4,0\r\n' >"$out/corpus/csv"
      printf 'Title\n\n"";"a";"b"\n"1";0,5;NA\n"2";1;2\n' >"$out/corpus/comma"
      printf '# a b\n 1.0D+00\t2.5-100\n 3 4\n' >"$out/corpus/blanks"
      ;;
    workspace)
      build_workspace
      sed -n '/R"(/,/)";/{s/.*R"(//;s/)";//;p}' tests/rebin/small_workspace.h \
        >"$out/corpus/small"
      ;;
    *)
      echo "no target '$target': choose rule, npy, text or workspace" >&2
      exit 2
      ;;
  esac
  if ! "$out/fuzz" "$out/corpus" -max_total_time="$seconds" -timeout=20 \
    -max_len=4096 -malloc_limit_mb=512 -dict=tools/fuzz/words.dict \
    -artifact_prefix="$out/" >"$out/log" 2>&1; then
    tail -n 60 "$out/log" >&2
    exit 1
  fi
  echo "$target: $(tail -n 1 "$out/log")"
done
