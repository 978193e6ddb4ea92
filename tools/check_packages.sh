#!/usr/bin/env bash
# Builds the last commit from a clone outside the checkout, installs and packs
# it, and deletes the clone. The demo and each language's example must then run
# from the installation, and from the unpacked .deb. Only a temporary folder is
# written to.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

git -c advice.detachedHead=false clone --quiet "file://$root" clone
cmake -S clone --preset release --log-level=WARNING \
  -DSCOREQUANT_MPI=ON -DCMAKE_INSTALL_LIBDIR=lib
build=clone/build/release
cmake --build $build --parallel "$(nproc)"
cmake --install $build --prefix "$work/from-clone/prefix" >/dev/null
cmake --build $build --target package package_source --parallel 1
mv $build/*.deb $build/*.tar.gz .

tar -tf libscorequant-*.tar.gz | grep -v '/$' | cut -d/ -f2- | sort |
  diff <(git -C clone ls-files | sort) - ||
  fail "the source archive does not hold exactly the committed files"
rm -rf clone

deb=$(echo libscorequant_*.deb)
depends=$(dpkg-deb --field "$deb" Depends)
echo "$deb depends on $depends"
for needed in libc6 libstdc++6 libhwy; do
  [[ $depends == *"$needed"* ]] || fail "the .deb does not depend on $needed"
done
[[ $depends != *mpi* && $depends != *blas* ]] || fail "the .deb needs MPI or a BLAS"
[[ $(dpkg-deb --field libscorequant-mpi_*.deb Depends) == *'libscorequant (= '* ]] ||
  fail "the MPI package does not depend on the main one"
[[ $(dpkg-deb --info "$deb" triggers) == 'activate-noawait ldconfig' ]] ||
  fail "the .deb does not trigger ldconfig"
apt-get install --simulate --quiet --no-install-recommends ./*.deb ||
  fail "apt would not install the packages"

dpkg-deb --extract "$deb" from-deb
ln -s usr from-deb/prefix

for origin in from-clone from-deb; do
  echo "Running the examples $origin"
  SOURCE_DIR=$root BUILD_DIR=$work/$origin LIBDIR=lib \
    bash "$root/tests/installed/packaged_examples.sh"
done
echo "The packages work."
