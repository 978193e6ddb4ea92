#!/usr/bin/env bash
# pip, R, Julia and FetchContent each install from a git URL, by the steps in the
# text of docs/install.md, and run `fit` and `design`.
# shellcheck source=tools/release/common.sh
source "$(dirname "$0")/common.sh"

steps() { manual_block install.md '## From a git URL' "$1" | sed "s|\bURL\b|file://$root|"; }

# run_step PROGRAM: the manual's line that starts with it.
run_step() {
  local step
  step=$(steps sh | grep "^$1 ") || fail "docs/install.md has no step for $1"
  sharing_objects bash -euxc "$step"
}

# First, so that the other two builds find its objects.
install_release
enter_scratch
write_main_jobs

python3 -m venv venv
PATH=$PWD/venv/bin:$PATH run_step pip
"$root/tests/installed/command_jobs.sh" "$PWD/venv/bin/scorequant"
prints_answers venv/bin/python "$root/tests/installed/main_jobs.py"

{
  echo 'cmake_minimum_required(VERSION 3.25)'
  echo 'project(my_project LANGUAGES C)'
  echo 'add_executable(my_program job.c)'
  echo 'target_link_libraries(my_program PRIVATE m)'
  steps cmake
} >CMakeLists.txt
cmake -S . -B build
sharing_objects cmake --build build
prints_answers build/my_program
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt ||
  fail "the library chose a build type for the project that fetched it"

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
isolate_r_and_julia
run_step Rscript
prints_answers Rscript job.R
run_step julia
prints_answers julia job.jl
echo "All four install from a git URL."
