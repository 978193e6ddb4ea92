#!/usr/bin/env bash
# Builds the conda package in build/conda-package, and installs it in an empty
# environment. Outside the checkout, `fit` and `design` must then run from the
# command and from Python, and a C program must link.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/conda/conda.sh

root=$PWD
output=$root/build/conda-package
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

find_conda >/dev/null || fail "this check needs micromamba, mamba or conda"
from_conda_forge create "$work/builder" rattler-build

# A launcher needs the caller's variables, and the same paths in each run.
launched=()
[[ -z ${CMAKE_CXX_COMPILER_LAUNCHER:-} ]] || launched=(--env-isolation none --no-build-id)
rm -rf "$output"
CCACHE_COMPILERCHECK=content "$work/builder/bin/rattler-build" build --log-style plain \
  --recipe tools/conda --channel conda-forge --output-dir "$output" "${launched[@]}"
package=$(echo "$output"/linux-*/libscorequant-*.conda)

# An earlier package of the same name may lie in the user's cache.
env=$work/env
CONDA_PKGS_DIRS=$work/cache from_conda_forge create "$env" \
  --channel "file://$output" libscorequant
rm -rf "$output/bld"
cd "$work"
run() { env --ignore-environment PATH="$env/bin" "$@"; }

run scorequant demo --examples . >/dev/null
run scorequant design analysis.toml --on bdt --bins 5 --json >design.json
printf '%s\n' a,b 1,0 1.2,0.2 -1,1 -1.2,0.8 0,-1 0,-1 >scores.csv
run scorequant fit scores.csv --bins 3 --json >fit.json
cc -I"$env/include" "$env/share/scorequant/examples/minimal.c" \
  -L"$env/lib" -Wl,-rpath,"$env/lib" -lscorequant
run ./a.out >c.txt
run python -W ignore - <<'END'
import json
import numpy as np
import libscorequant as sq

design = sq.design("analysis.toml", on="bdt", bins=5)
assert len(design.edges[0]) == 4
assert list(design.edges[0]) == json.load(open("design.json"))["design"]["edges"][0]

scores = np.loadtxt("scores.csv", delimiter=",", skiprows=1)
labels = sq.fit(scores, 3).labels
means = np.array([scores[labels == label].mean(axis=0) for label in labels])
kept = np.sqrt(np.linalg.det(means.T @ means) / np.linalg.det(scores.T @ scores))
assert kept > 0.98
assert open("c.txt").read() == f"retention {kept:f}\n"
assert f"{kept:.12f}"[:10] in open("fit.json").read()
END

site=$(echo "$env"/lib/python3.??/site-packages)
ldd "$env/lib/libscorequant.so" "$site"/libscorequant/{bin,lib}/* >loaded
if grep '=>' loaded | grep -vE "=> $env/|^\s*lib(c|m|dl|rt|pthread)\.so"; then
  fail "the package needs the libraries above from outside its environment"
fi
if grep blas loaded; then fail "the BLAS is not private"; fi
for notice in "$root/LICENSE" "$root"/tools/licenses/*; do
  cmp "$notice" "$env/share/doc/scorequant/${notice##*/}"
done

[[ -z ${SCOREQUANT_RELEASE:-} ]] || install -Dm644 -t "$SCOREQUANT_RELEASE/packages" "$package"
echo "Checked $package"
