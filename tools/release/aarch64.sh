#!/usr/bin/env bash
# Cross-compiles for aarch64 in build/aarch64, runs the core tests under qemu with
# NEON and SVE, and compares the command's answers with those on x86-64.
# Usage: tools/release/aarch64.sh [NATIVE_SCOREQUANT]
# Under tools/release.sh, the native command is that of the release.
set -euo pipefail
shopt -s inherit_errexit
native=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."

work=$PWD/build/aarch64
sysroot=$work/sysroot
bin=$work/build/bin
export RC_PARAMS=seed=1

# qemu's name, Highway's best target, and the bytes of an SVE vector. At 2,048
# bits the kernels use only part of one.
declare -A processors=(
  [neon]="neoverse-n1 NEON 0"
  [sve128]="max,pauth=off,sve-default-vector-length=16 SVE2_128 16"
  [sve256]="max,pauth=off,sve-default-vector-length=32 SVE_256 32"
  [sve512]="a64fx SVE 64"
  [sve2048]="max,pauth=off,sve-default-vector-length=256 SVE2 256"
)

# These run on every processor, and must reach every vector kernel.
declare -A kernel_tests=(
  [table]='BinSums.*'
  [rule]='Predict.*'
  [solvers]='Block.*:Lloyd.*:Tiles.Shortlists*'
  [fit]='Fit.ManyRows*'
)

# These run once, with SVE. Emulation is too slow for the studies on large samples, and
# ignores a cap on memory.
declare -A other_tests=(
  [base]='*'
  [numerics]='-*UnderACap*'
  [table]='Table.*'
  [uncertainty]='-Effects.*:UnseenRows.*:*TenMillion*'
  [rule]='-Predict.*:*AnyChangedByte*'
  [solvers]='EdgeSearch.*:ScalarDp.AgreesWithEnumeration*'
  [fit]='Fit.BruteForce*Target:Fit.Units*:Edges.Give*:SpreadFitOfSixRows.*'
  [design]='*EqualsTryingEvery*:GivenEdges.*'
  [rebin]='*'
  [capi]='*'
)

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# apt keeps its state here, so the machine's own packages are not touched.
unpack_arm64() {
  local apt=$work/apt package
  rm -rf "$apt" "$sysroot"
  mkdir -p "$apt"/{lists,archives}/partial
  touch "$apt/status"
  cat >"$apt/apt.conf" <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "arm64";
APT::Sandbox::User "$(id -un)";
Dir::State "$apt";
Dir::State::status "$apt/status";
Dir::Cache "$apt";
END
  apt-get -c "$apt/apt.conf" -qq update
  apt-get -c "$apt/apt.conf" -qq install --download-only --no-install-recommends "$@"
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$sysroot"; done
  rm -r "$apt"
}

build() {
  local suites=("${!other_tests[@]}")
  cmake --preset release -B "$work/build" --log-level=WARNING \
    --toolchain "$PWD/tools/cmake/aarch64-linux-gnu.cmake" -DCMAKE_SYSROOT="$sysroot" \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DSCOREQUANT_TESTS=ON -DSCOREQUANT_CLANG=none
  cmake --build "$work/build" --parallel "$(nproc)" \
    --target scorequant_command "${suites[@]/#/test_}"
  aarch64-linux-gnu-gcc -x c -o "$bin/sve_bytes" - <<'END'
#include <stdio.h>
#include <sys/prctl.h>
int main(void) {
  const int length = prctl(PR_SVE_GET_VL);
  printf("%d\n", length < 0 ? 0 : length & PR_SVE_VL_LEN_MASK);
}
END
}

# run_suite NAME FILTER EMULATOR...: each pattern of the filter must match a test.
run_suite() {
  local pattern patterns listed
  IFS=: read -ra patterns <<<"${2#-}"
  for pattern in "${patterns[@]}"; do
    listed=$("${@:3}" "$bin/test_$1" --gtest_list_tests --gtest_filter="$pattern")
    grep -q '^  ' <<<"$listed" || fail "no test of $1 matches $pattern"
  done
  "${@:3}" "$bin/test_$1" --gtest_filter="$2"
}

check_processor() {
  local folder=$work/$1 model target bytes suite kernel
  read -r model target bytes <<<"${processors[$1]}"
  local qemu=(qemu-aarch64 -L "$sysroot" -cpu "$model")
  [[ $("${qemu[@]}" "$bin/sve_bytes") == "$bytes" ]] || fail "$1 has another vector length"

  rm -rf "$folder"
  mkdir -p "$folder/bin"
  # qemu logs the name of each function that it comes to run.
  for suite in "${!kernel_tests[@]}"; do
    run_suite "$suite" "${kernel_tests[$suite]}" "${qemu[@]}" -d in_asm -D "$folder/log"
    grep '^IN: _Z' "$folder/log" | sort -u | c++filt >>"$folder/functions"
  done
  rm "$folder/log"
  for kernel in "${kernels[@]}"; do
    grep -q "scorequant::N_$target::(anonymous namespace)::$kernel(" "$folder/functions" ||
      fail "$kernel did not run for $target on $1"
  done
  echo "All ${#kernels[@]} kernels ran for $target on $1."

  printf '#!/usr/bin/env bash\nexec %s"$@"\n' \
    "$(printf '%q ' "${qemu[@]}" "$bin/scorequant")" >"$folder/bin/scorequant"
  chmod +x "$folder/bin/scorequant"
  tests/compatibility/stored_files_test.sh "$folder"
}

tools/install_packages.sh build test release
unpack_arm64 libopenblas-pthread-dev libgfortran-12-dev libspdlog-dev libhwy-dev \
  libboost-dev nlohmann-json3-dev libcli11-dev libtomlplusplus-dev libgtest-dev \
  libgmock-dev librapidcheck-dev
build

mapfile -t kernels < <(grep -rhoP '^HWY_EXPORT\(\K\w+' src)
((${#kernels[@]} > 0)) || fail "no kernels were found"
for name in "${!processors[@]}"; do check_processor "$name"; done
for suite in "${!other_tests[@]}"; do
  run_suite "$suite" "${other_tests[$suite]}" qemu-aarch64 -L "$sysroot" -cpu a64fx
done

if [[ -z $native ]]; then
  # shellcheck source=tools/release/common.sh
  source tools/release/common.sh
  install_release
  native=$prefix/bin/scorequant
fi
rm -rf "$work/answers"
mkdir "$work/answers"
env -C "$work/answers" python3 "$PWD/tools/release/same_answers.py" "$native" \
  "$work"/{neon,sve128,sve256,sve512}/bin/scorequant
