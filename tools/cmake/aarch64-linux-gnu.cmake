# Cross-compiles with Debian's g++-aarch64-linux-gnu. Set CMAKE_SYSROOT to a
# folder of unpacked arm64 packages, as tools/release/aarch64.sh does.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Unpacking runs no scripts, so Debian's links to the chosen BLAS are missing.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
    ${CMAKE_SYSROOT}/usr/include/aarch64-linux-gnu/openblas-pthread)
# The Fortran runtime lies with a native compiler, where ours does not look.
file(GLOB fortran_runtime ${CMAKE_SYSROOT}/usr/lib/gcc/aarch64-linux-gnu/*)
set(CMAKE_EXE_LINKER_FLAGS_INIT -L${fortran_runtime})
set(CMAKE_SHARED_LINKER_FLAGS_INIT -L${fortran_runtime})
