# shellcheck shell=bash disable=SC2154,SC2016  # gates.sh sets root and build; backticks are Markdown.
# The public surface as it is now. list_NAME gives the lines of frozen/NAME.txt.

# The lists that this build can give.
list_names() {
  echo exports constants options reports warnings fortran fortran_arguments julia python r
  if has_julia; then echo julia_arguments; fi
  if [[ -e $build/bin/scorequant ]]; then echo commands; fi
  if [[ -e $build/lib/libscorequant_mpi.so ]]; then echo exports_mpi; fi
}

has_julia() { "$root/tools/julia.sh" --version >/dev/null; }

current_list() { "list_$1" | sort -u; }

exports_of() { nm --dynamic --defined-only --format=just-symbols "$1" | sort; }

constants_of() { cc -E -dM "$1" | sed -n '/ SQ_API /d; s/^#define SQ_/SQ_/p' | sort; }

list_exports() { exports_of "$build/lib/libscorequant.so"; }

list_exports_mpi() { exports_of "$build/lib/libscorequant_mpi.so"; }

list_constants() { constants_of "$root/include/scorequant.h"; }

list_options() { "$build/bin/scorequant_reference" option-lines; }

list_reports() { "$build/bin/scorequant_reference" report-lines; }

# A warning is written {"code", text}, or passed to a warn() or Warn(). A code that
# no longer occurs stays in the reference, so that it is never used again.
list_warnings() {
  grep -oP '^\| `\K\w+(?=` \| Only in release)' "$root/docs/reference/warnings.md"
  grep -rliZ warning "$root/src" "$root/capi" --include='*.cc' |
    xargs -0 grep -ohzP '(\{\s*|\b[Ww]arn\(\s*([\w.]+,\s*)?)"\K[a-z_]+(?=",)' | tr '\0' '\n'
}

list_commands() {
  local command
  for command in '' $("$build/bin/scorequant" --help | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
    "$build/bin/scorequant" ${command:+"$command"} --help | grep -oP '^  \K-\S+' | tr , '\n' |
      sed "s/^/scorequant ${command:+$command }/"
  done
}

# Public names, and the components and procedures of the public types.
list_fortran() {
  sed -s 's/!.*//' "$root"/capi/{fortran,mpi}/*.f90 | awk '
    function each(prefix, pattern,    names, i) {
      sub(/.*:: */, ""); sub(/=>.*/, ""); gsub(/\([:, ]*\)| /, "")
      for (i = split($0, names, ","); i > 0; --i) if (names[i] ~ pattern) print prefix names[i]
    }
    /^ *end type/ { type = "" }
    /^ *public ::/ { each("", "^sq_") }
    type && /::/ && !/private/ { each(type "%", ".") }
    /^ *type(,.*)? :: sq_/ { type = $NF }'
}

fortran_arguments_of() { awk -f "$here/fortran_arguments.awk" "$@" | sort -u; }

list_fortran_arguments() { fortran_arguments_of "$root"/capi/{fortran,mpi}/*.f90; }

julia_arguments_of() {
  "$root/tools/julia.sh" --compile=min "$here/julia_arguments.jl" "$@" | sort -u
}

list_julia_arguments() { julia_arguments_of "$root"/capi/julia/src/*.jl; }

list_julia() {
  sed -n 's/^export //p' "$root/capi/julia/src/ScoreQuant.jl" | tr -s ', ' '\n'
}

python_arguments_of() { python3 "$here/python_calls.py" "$1" | sort -u; }

list_python() { python_arguments_of "$root/capi/python"; }

# R matches arguments by name or by position, so both are listed.
list_r() {
  grep -E '^(export|S3method)' "$root/capi/r/NAMESPACE"
  Rscript --vanilla "$here/r_functions.R" "$root"/capi/r/R/*.R
}
