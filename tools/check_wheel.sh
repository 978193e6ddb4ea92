#!/usr/bin/env bash
# Builds the Python wheel into build/wheel, installs it in an empty environment
# outside the checkout, and runs mypy, the tests and the manual's examples on it.
# Usage: tools/check_wheel.sh [BUILD_FOLDER [PYTEST_ARGUMENT...]]
#
# The wheel takes its programs from BUILD_FOLDER, such as build/test, which is
# brought up to date first. Without one they are compiled, as pip does.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
source=$root/capi/python
settings=(-Cbuild-dir="$root/build/wheel-objects")
if (($# > 0)); then
  cmake --build "$1" --target scorequant_command scorequant_columns >/dev/null
  settings=(-Ccmake.define.SCOREQUANT_BUILD="$(realpath "$1")")
  shift
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE SCOREQUANT_LIBRARY LD_LIBRARY_PATH

# The tools and the optional packages are kept between runs.
tools=$root/build/wheel-venv
if ! cmp --silent "$root/tests/python/requirements.txt" "$tools/requirements.txt"; then
  python3 -m venv --clear "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check --no-compile \
    --requirement "$root/tests/python/requirements.txt"
  cp "$root/tests/python/requirements.txt" "$tools/"
fi
pip=("$tools/bin/pip" --quiet --disable-pip-version-check)

"$tools/bin/python" -m build --wheel --no-isolation --outdir plain \
  "${settings[@]}" "$source" >build.log 2>&1 || { cat build.log && exit 1; }
rm -rf "$root/build/wheel"
PATH=$tools/bin:$PATH auditwheel repair --wheel-dir "$root/build/wheel" plain/*.whl \
  >repair.log 2>&1 || { cat repair.log && exit 1; }
wheel=$(echo "$root"/build/wheel/*.whl)

# With NumPy alone, it works, and loads only the system's C and C++ runtimes.
python3 -m venv --without-pip empty
"${pip[@]}" --python empty/bin/python install --only-binary :all: "$wheel"
"$root/tests/installed/command_jobs.sh" "$work/empty/bin/scorequant" >jobs.log 2>&1 ||
  { cat jobs.log && exit 1; }
cp "$root/tests/data/mixture_events.csv" events.csv
empty/bin/python "$root/tests/installed/main_jobs.py" >answers
grep -qx 'retention 0.938921' answers
packages=$(echo "$work"/empty/lib/python3*/site-packages)
ldd "$packages"/libscorequant/{bin,lib}/* >loaded
if grep '=>' loaded |
  grep -vE "=> $work/|^\s*lib(c|m|gcc_s|stdc\+\+|pthread|dl|rt)\.so"; then
  echo "FAILED: the wheel lacks the libraries above" >&2
  exit 1
fi
# Each library that auditwheel added, and the BLAS, comes with its notice.
for library in "$packages"/libscorequant.libs/* libopenblas-; do
  name=${library##*/}
  name=${name#lib}
  ls "$packages"/libscorequant-*.dist-info/licenses/"${name%-*}".txt >/dev/null
done

echo "$tools"/lib/python3*/site-packages >"$packages/optional.pth"
empty/bin/python -m mypy --config-file "$source/pyproject.toml" --no-error-summary \
  --cache-dir "$root/build/wheel-mypy" --package libscorequant
OPENBLAS_NUM_THREADS=1 empty/bin/python -m pytest --quiet "$root/tests/python" "$@"
echo "Checked $wheel"
