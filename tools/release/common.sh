# shellcheck shell=bash
# Sourced by parts of tools/release.sh, which run in the root of its clone.
set -euo pipefail
shopt -s inherit_errexit

: "${SCOREQUANT_RELEASE:?run this part through tools/release.sh}"
root=$SCOREQUANT_RELEASE/source
release_build=$root/build/release
prefix=$SCOREQUANT_RELEASE/prefix
unset LD_LIBRARY_PATH PYTHONPATH SCOREQUANT_LIBRARY

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# pip and FetchContent compile in folders of their own choice. This runs a
# command with a ccache that knows a file by its text and flags, and not its path.
# The name of the compiler counts too, and pip would choose another.
sharing_objects() {
  CXX=${CXX:-c++} CCACHE_NODIRECT=1 CCACHE_PREFIX_CPP=$root/tools/release/without_paths \
    CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) "$@"
}

# Builds in $release_build and installs in $prefix, once for all parts.
install_release() {
  [[ -e $prefix ]] && return
  cmake -S "$root" --preset release --log-level=WARNING \
    -DSCOREQUANT_MPI=ON -DCMAKE_INSTALL_LIBDIR=lib
  sharing_objects cmake --build "$release_build"
  cmake --install "$release_build" --prefix "$prefix"
}

# Goes to an empty folder outside the clone.
enter_scratch() {
  mkdir -p "$SCOREQUANT_RELEASE/scratch"
  cd "$(mktemp -d -p "$SCOREQUANT_RELEASE/scratch")"
}

# manual_block PAGE HEADING LANGUAGE: the first such block of code from there on.
manual_block() {
  awk -v heading="$2" -v fence="\`\`\`$3" '
    inside && /^```/ { found = 1; exit }
    inside
    $0 == heading { reached = 1 }
    reached && $0 == fence { inside = 1 }
    END { exit !found }' "$root/docs/$1" || fail "docs/$1 has no $3 under '$2'"
}

# The examples of all languages read the same events, and so have one answer.
# prints_answers COMMAND...: it gives the retention of `fit` and the error of `design`.
prints_answers() {
  local sigma
  sigma=$(grep -m 1 -oP 'error on mu: \K[0-9.]+' "$root/docs/languages/r.md")
  "$@" | tee output
  grep -qx 'retention 0.938921' output || fail "wrong retention from $*"
  grep -qxF "sigma $sigma" output || fail "the error from $* is not $sigma"
}

# Writes the manual's examples of `fit` and `design` as programs, with their events.
write_main_jobs() {
  cp "$root/tests/data/mixture_events.csv" events.csv
  {
    manual_block languages/r.md '# R' r
    manual_block languages/r.md '## Designs' r
    printf '%s\n' 'cat(sprintf("sigma %.4g\n", found[["sigma"]]))'
  } >job.R
  {
    manual_block languages/julia.md '# Julia' julia
    manual_block languages/julia.md '## Designs' julia
    echo 'println("sigma ", round(only(found.sigma); sigdigits=4))'
  } >job.jl
  {
    echo '#define main FitExample'
    cat "$root/tools/examples/example.c"
    echo '#undef main'
    echo "static double rows[][2] = {$(sed '1d; s/.*/{&},/' events.csv)};"
    echo 'int main(void) { const int n = sizeof rows / sizeof *rows;'
    echo 'sq_analysis* analysis; sq_sums* sums; sq_report* report; sq_error error;'
    manual_block languages/c.md '## Designs' c
    printf '%s\n' 'printf("sigma %.4g\n", sigma); return error.status || FitExample(); }'
  } >job.c
}

# Gives R and Julia empty libraries here. The packages need nothing from a
# registry, so those are empty too.
isolate_r_and_julia() {
  mkdir -p r-library cran/src/contrib depot/registries/Empty bin
  touch cran/src/contrib/PACKAGES
  echo "options(repos = c(CRAN = 'file://$PWD/cran'))" >Rprofile
  printf '%s\n' 'name = "Empty"' 'uuid = "00000000-0000-0000-0000-000000000001"' \
    '[packages]' >depot/registries/Empty/Registry.toml
  ln -s "$("$root/tools/julia.sh" -e 'print(Sys.BINDIR)')/julia" bin
  export R_LIBS=$PWD/r-library R_PROFILE_USER=$PWD/Rprofile
  export JULIA_DEPOT_PATH=$PWD/depot: JULIA_PKG_SERVER='' PATH=$PWD/bin:$PATH
}
