#!/usr/bin/env bash
# apt installs the Debian packages, they work, and removing them leaves nothing.
#
# That happens in a mount namespace with overlays on the system's folders, so no
# other process sees the packages, and they are gone however this script ends.
# shellcheck source=tools/release/common.sh
source "$(dirname "$0")/common.sh"

packages=$SCOREQUANT_RELEASE/packages

pack() {
  install_release
  cd "$release_build"
  cpack --config CPackConfig.cmake
  cpack --config CPackSourceConfig.cmake
  mv ./*.deb ./*.tar.gz "$packages"
  tar -tf "$packages"/libscorequant-*.tar.gz | grep -v '/$' | cut -d/ -f2- | sort |
    diff <(git -C "$root" ls-files | sort) - ||
    fail "the source archive does not hold exactly the committed files"

  local depends
  depends=$(dpkg-deb --field "$packages"/libscorequant_*.deb Depends)
  echo "libscorequant depends on $depends"
  [[ $depends == *libstdc++6* ]] || fail "the package lacks its dependencies"
  [[ $depends != *mpi* && $depends != *blas* ]] || fail "the package needs MPI or a BLAS"
  [[ $(dpkg-deb --field "$packages"/libscorequant-mpi_*.deb Depends) == *'libscorequant (= '* ]] ||
    fail "the MPI package does not depend on the main one"
}

# Whatever is written from here on, as root, goes to memory.
overlay_system() {
  local folder
  mkdir -p "$SCOREQUANT_RELEASE/scratch"
  mount -t tmpfs tmpfs "$SCOREQUANT_RELEASE/scratch"
  enter_scratch
  layers=$PWD
  for folder in usr etc var; do
    mkdir -p {real,changed,work}/$folder
    mount --bind /$folder real/$folder
    mount -t overlay overlay \
      -o "lowerdir=/$folder,upperdir=$PWD/changed/$folder,workdir=$PWD/work/$folder" /$folder
  done
  enter_scratch
}

# The paths that were added or deleted. /var has apt's own records.
differences() (
  cd "$layers/changed"
  find usr etc | while read -r path; do
    [[ -e $layers/real/$path && -e /$path ]] || echo "/$path"
  done
)

use() {
  local licence flags
  for licence in "$root"/LICENSE "$root"/tools/licenses/*; do
    cmp "$licence" "/usr/share/doc/scorequant/${licence##*/}"
  done
  [[ $(command -v scorequant) -ef /usr/bin/scorequant ]] || fail "another scorequant comes first"
  [[ $(ldconfig -p) == *libscorequant.so.1* ]] || fail "ldconfig was not run"
  "$root/tests/installed/command_jobs.sh" scorequant
  # shellcheck source=tools/one_machine_mpi.sh
  source "$root/tools/one_machine_mpi.sh"
  "$root/tests/installed/command_jobs.sh" mpirun -n 2 scorequant-mpi

  local share=/usr/share/scorequant
  write_main_jobs
  cmp events.csv $share/examples/events.csv
  read -ra flags <<<"$(pkg-config --cflags --libs scorequant)"
  cc job.c "${flags[@]}" -lm
  prints_answers ./a.out
  gfortran "$(pkg-config --variable=fortran_source scorequant)" \
    $share/examples/example.f90 "${flags[@]}"
  [[ $(./a.out) == *'retention 0.938921'* ]] || fail "wrong retention from Fortran"
  cmake -S "$root/tests/installed/consumer" -B consumer
  cmake --build consumer
  consumer/minimal

  isolate_r_and_julia
  R CMD build $share/r
  R CMD INSTALL scorequant_*.tar.gz
  prints_answers Rscript job.R
  julia -O0 -e "using Pkg; Pkg.develop(path=\"$share/julia\")"
  prints_answers julia -O0 job.jl
}

if [[ ${1:-} != --in-namespace ]]; then
  pack
  # Julia may have to be installed, which is not for root to do.
  "$root/tools/julia.sh" --version
  as_root=(env)
  ((EUID == 0)) || as_root=(sudo --preserve-env env "PATH=$PATH:/sbin" "HOME=$HOME")
  exec "${as_root[@]}" unshare --mount "$root/tools/release/deb.sh" --in-namespace
fi

[[ $(readlink /proc/$$/ns/mnt) != "$(readlink /proc/$PPID/ns/mnt)" ]] ||
  fail "this is not a namespace of its own"
overlay_system
unset PKG_CONFIG_PATH CMAKE_PREFIX_PATH CMAKE_C_COMPILER_LAUNCHER
export DEBIAN_FRONTEND=noninteractive
apt-get install --yes --no-install-recommends "$packages"/*.deb
[[ $(differences) == */usr/bin/scorequant* ]] || fail "the installation went unseen"
use
apt-get remove --yes libscorequant libscorequant-mpi
[[ -z $(differences) ]] || fail "the packages left these changes: $(differences)"
[[ $(ldconfig -p) != *libscorequant* ]] || fail "the loader still lists the library"
# dpkg keeps its record of a package with a removal script until it is purged.
apt-get purge --yes libscorequant libscorequant-mpi
[[ $(dpkg --get-selections) != *libscorequant* ]] || fail "dpkg still lists a package"
echo "The packages were installed, used and removed."
