#!/bin/bash
# Runs the command lines and Python programs of the README and the manual, each
# page in a folder of its own, on the files of `scorequant demo --examples`.
# They must print the lines of the page's text blocks.
# usage: commands_test.sh FOLDER_OF_SCOREQUANT FOLDER_OF_PYHF [--figures]
set -euo pipefail
shopt -s globstar

export PATH="$1:$2:$PATH" LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
export PYTHONPATH=$root/capi/python SCOREQUANT_LIBRARY=$1/../lib/libscorequant.so
export PYTHONDONTWRITEBYTECODE=1
figures=${3:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A page's Python blocks, and the commands of its sh blocks that call scorequant,
# pyhf or head or set a variable. Those that build or install are left to
# tests/installed.
commands() {
  awk '/^```/ {
         if (block == "python") print "END_OF_PROGRAM"
         block = substr($0, 4)
         if (block == "python") print "python - <<\\END_OF_PROGRAM"
         next
       }
       block == "python"
       block == "sh" && (continued || /^(scorequant |pyhf |head |[a-z_]+=")/) {
         print
         continued = /\\$/
       }' "$1"
}

shown_lines() {
  awk '/^ *```/ { in_block = /```text$/; next } in_block && !/^ *\.\.\.$/' "$1"
}

# Another processor may reach other bins, so padding is not compared, and figures
# are compared only with --figures.
wording() {
  local masked='s/[0-9][0-9.]*/N/g;'
  [[ $figures != --figures ]] || masked=
  sed -E "$masked s/ +/ /g; s/^ //"
}

scorequant demo --examples "$work/examples" >/dev/null
pages=0
for page in "$root/README.md" "$root"/docs/**/*.md; do
  name=$(basename "$page")
  [[ $name != python.md ]] || continue # tests/python runs it.
  script=$(commands "$page")
  grep -q '^scorequant ' <<<"$script" || continue
  echo "== $name"
  cp -r "$work/examples" "$work/$name"
  cd "$work/$name"
  [[ $name != rebinning.md ]] || cp "$root"/tools/examples/*.json .
  bash -eux -c "$script" </dev/null 2>&1 | tee printed
  if shown_lines "$page" | wording | grep -vxFf <(wording <printed); then
    echo "$name shows the lines above, which its commands do not print" >&2
    exit 1
  fi
  pages=$((pages + 1))
done
if ((pages == 0)); then
  echo "no page has a scorequant command" >&2
  exit 1
fi
