# shellcheck shell=bash
# Sourced, from the top of the checkout, by the scripts that build.
# shellcheck source=tools/conda/conda.sh
source tools/conda/conda.sh

conda_prefix=$PWD/build/conda

# choose_packages GROUP...: Debian's if they are there, or if we are root on the
# release that they are listed for, and otherwise conda-forge's.
choose_packages() {
  if tools/install_packages.sh --check "$@" ||
    { ((EUID == 0)) && grep -qs '^12\.' /etc/debian_version; }; then
    echo system
  else
    echo conda
  fi
}

# install_from_conda GROUP...: a copy of a group's list marks it as installed.
install_from_conda() {
  local group files=() stale=false verb=create
  for group in "$@"; do
    files+=(--file "$PWD/tools/conda/$group.txt")
    cmp --silent "tools/conda/$group.txt" "$conda_prefix/$group.txt" || stale=true
  done
  $stale || return 0
  if ! find_conda >/dev/null; then
    cat >&2 <<END
The packages for this build are missing. Either
- put micromamba, mamba or conda on PATH, which needs no root, or
- on Debian 12, run: sudo tools/install_packages.sh $*
and then try again. If you have them from elsewhere, set SCOREQUANT_PACKAGES=system.
END
    exit 1
  fi
  echo "Installing from conda-forge into build/conda: the packages for $*" >&2
  if [[ -e $conda_prefix/build.txt ]]; then verb=install; else rm -rf "$conda_prefix"; fi
  from_conda_forge $verb "$conda_prefix" "${files[@]}"
  for group in "$@"; do cp "tools/conda/$group.txt" "$conda_prefix/"; done
}

# Whatever a cluster's modules or another environment have set would mix their
# headers and libraries with these.
enter_conda() {
  unset CFLAGS CXXFLAGS CPPFLAGS FFLAGS LDFLAGS CPATH C_INCLUDE_PATH \
    CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH PYTHONPATH
  export PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix
  export CC=$conda_prefix/bin/gcc CXX=$conda_prefix/bin/g++ FC=$conda_prefix/bin/gfortran
}

# use_packages GROUP...: installs what the groups (build, test) lack.
use_packages() {
  packages=${SCOREQUANT_PACKAGES:-$(choose_packages "$@")}
  case $packages in
    system) tools/install_packages.sh "$@" ;;
    conda)
      install_from_conda "$@"
      enter_conda
      ;;
    *)
      echo "SCOREQUANT_PACKAGES is '$packages': choose system or conda." >&2
      exit 2
      ;;
  esac
}

# build_preset NAME: starts afresh if the last build had the other packages.
build_preset() {
  local last=system fresh=()
  if grep -qsF "=$conda_prefix/" "build/$1/CMakeCache.txt"; then last=conda; fi
  [[ $last == "$packages" ]] || fresh=(--fresh)
  cmake --preset "$1" --log-level=WARNING "${fresh[@]}"
  cmake --build --preset "$1" --parallel "$(nproc)"
}
