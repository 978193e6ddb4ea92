#!/usr/bin/env bash
# Runs the slow checks of a release on a fresh clone of the last commit.
#
#   tools/release.sh [PART...]
#
# The parts are the programs in tools/release, and all run by default. A part
# that fails does not stop the others. The clone, the logs and the packages stay
# in the cache folder until the next run.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

mapfile -t known < <(git -C "$root" ls-tree HEAD tools/release/ |
  sed -n 's|^100755 .*/\(.*\)\.sh$|\1|p')
(($# > 0)) || set -- "${known[@]}"
for part in "$@"; do
  [[ " ${known[*]} " == *" $part "* ]] || {
    echo "no part '$part': choose among ${known[*]}" >&2
    exit 2
  }
done

# The path is the same each time, so that ccache finds what an earlier run built.
export SCOREQUANT_RELEASE=${XDG_CACHE_HOME:-$HOME/.cache}/scorequant/release
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
if [[ $root == "$SCOREQUANT_RELEASE"/* ]]; then
  echo "Run this from your own checkout: this clone is about to be replaced." >&2
  exit 2
fi
mkdir -p "$SCOREQUANT_RELEASE"
exec 9>"$SCOREQUANT_RELEASE.lock"
flock --nonblock 9 || {
  echo "Another run is using $SCOREQUANT_RELEASE." >&2
  exit 2
}
commit=$(git -C "$root" rev-parse HEAD)
git -C "$root" diff --quiet HEAD || echo "Changes that are not committed are left out."
rm -rf "$SCOREQUANT_RELEASE"
mkdir -p "$SCOREQUANT_RELEASE"/{logs,packages}
cd "$SCOREQUANT_RELEASE"
git init --quiet --initial-branch main source
cd source
git pull --quiet "file://$root" "$commit"
tools/install_packages.sh build test release

minutes() { printf '%3d:%02d' $(($1 / 60)) $(($1 % 60)); }

summary=() failed=()
for part in "$@"; do
  log=$SCOREQUANT_RELEASE/logs/$part.log start=$SECONDS result=passed
  echo "Running $part, into $log"
  if ! "tools/release/$part.sh" </dev/null >"$log" 2>&1 9>&-; then
    result=FAILED
    failed+=("$part")
    tail -n 40 "$log"
  fi
  summary+=("$(printf '%-14s %s  %s' "$part" "$(minutes $((SECONDS - start)))" $result)")
  echo "${summary[-1]}"
done

printf '\nCommit %s, in minutes and seconds\n' "$commit"
printf '%s\n' "${summary[@]}"
printf '%-14s %s  ' "in all" "$(minutes $SECONDS)"
if ((${#failed[@]} > 0)); then
  echo "FAILED: ${failed[*]}"
  exit 1
fi
echo "passed; the packages are in $SCOREQUANT_RELEASE/packages"
