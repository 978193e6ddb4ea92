#!/usr/bin/env bash
# The README's two commands, from a clean clone, for a user who is not root and
# has no compiler: they must make a conda-forge environment, and use it alone.
# Run it as root on Debian. It makes the user and removes it again. The user's
# home is kept, for its caches of packages and objects.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/conda/conda.sh

user=scorequant-check
home=/var/cache/$user
clone=$home/source

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

((EUID == 0)) || fail "only root can make the user $user"
conda=$(find_conda) || fail "this check needs micromamba, mamba or conda"

id $user &>/dev/null || useradd --home-dir $home --no-create-home $user
trap 'userdel $user' EXIT
rm -rf "${home:?}"/{bin,source}
mkdir -p $home/bin
git -c advice.detachedHead=false clone --quiet "file://$PWD" $clone

# The programs of a bare system.
dpkg-query --listfiles bash bsdutils coreutils dash diffutils findutils git grep gzip \
  libc-bin sed tar util-linux | grep -E '^(/usr)?/bin/.' | xargs ln -sft $home/bin
ln -s /usr/bin/{awk,which} $home/bin
launcher=${CMAKE_CXX_COMPILER_LAUNCHER:-}
[[ -z $launcher ]] || launcher=$(type -P "$launcher")
chown -hR $user: $home

# The two builds share objects although one has -Werror, so we look for warnings.
as_user() {
  runuser --user $user -- env --chdir=$clone --unset={CI,SCOREQUANT_PACKAGES} \
    --unset={MAMBA_EXE,CONDA_EXE,MAMBA_ROOT_PREFIX,XDG_CACHE_HOME,SCOREQUANT_DATA} \
    PATH=$home/bin CMAKE_C_COMPILER_LAUNCHER= CMAKE_CXX_COMPILER_LAUNCHER="$launcher" \
    CCACHE_DIR=$home/ccache CCACHE_BASEDIR=$clone CCACHE_DEPEND=1 \
    CCACHE_COMPILERCHECK=content CCACHE_IGNOREOPTIONS=-Werror "$@" 2>&1 | tee $home/log
  local status=${PIPESTATUS[0]}
  if grep -E '^\S+: warning: ' $home/log; then fail "the compiler warned"; fi
  return "$status"
}

# uses_conda_alone BUILD: in commands, in headers, and in the libraries that load.
uses_conda_alone() {
  local ninja=("$clone/build/conda/bin/ninja" -C "$clone/$1" -t)
  { "${ninja[@]}" commands && "${ninja[@]}" deps; } >$home/inputs
  grep -qF $clone/build/conda/bin/g++ $home/inputs || fail "$1 has another compiler"
  if grep -oE '(^|[ ,:=]|-[IL])/(usr|lib|opt)\S*' $home/inputs | sort -u |
    grep -vFx " ${launcher:-none}" | grep -vFx "${launcher:-none}"; then
    fail "$1 was built with the files above"
  fi
  ldd "$clone/$1"/{bin/*,lib/*.so} >$home/loaded
  if grep '=>' $home/loaded |
    grep -vE "=> $clone/|^\s*lib(c|m|dl|rt|pthread|util|resolv)\.so"; then
    fail "$1 loads the libraries above"
  fi
}

if as_user tools/demo.sh; then fail "the demo was built without packages"; fi
grep -q 'micromamba, mamba or conda' $home/log || fail "no advice without conda"

ln -s "$conda" $home/bin
time as_user tools/demo.sh
uses_conda_alone build/release
as_user build/conda/bin/cmake --install build/release --prefix build/prefix >/dev/null
as_user --chdir=/ $clone/build/prefix/bin/scorequant demo >/dev/null

as_user tools/test.sh
uses_conda_alone build/test
rm -rf $clone
echo "The README's commands work from conda-forge, without root."
