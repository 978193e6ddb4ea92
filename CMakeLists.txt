cmake_minimum_required(VERSION 3.25)
project(scorequant VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "Bins that keep the most Fisher information")

option(SCOREQUANT_SHARED_BLAS "Link the system's shared OpenBLAS" OFF)
option(SCOREQUANT_CLI "Build the scorequant command" ${PROJECT_IS_TOP_LEVEL})
option(SCOREQUANT_MPI "Build libscorequant_mpi and scorequant-mpi" OFF)
option(SCOREQUANT_TESTS "Build the tests" OFF)
option(SCOREQUANT_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  else()
    # Optimized all the same, without turning off the parent's assertions.
    string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
  endif()
endif()
# Most of a file's time goes to its headers, so each folder is compiled as one.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The Python wheel takes bin and lib as they are built.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# A rule's arithmetic is defined to the bit, so only explicit fma may fuse.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-psabi -ffp-contract=off)
# gcc 12.4 sees an overflow in every assignment of a short list to a vector.
add_compile_options($<$<CXX_COMPILER_VERSION:12.4.0>:-Wno-array-bounds>)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

enable_testing()
include(GNUInstallDirs)
include(tools/cmake/Dependencies.cmake)
include(tools/cmake/Library.cmake)
include(tools/cmake/Install.cmake)

# The C++ view of the public header that the tools and the tests share.
add_library(scorequant_api INTERFACE)
target_include_directories(scorequant_api INTERFACE tools/common include)

if(SCOREQUANT_MPI)
  # A package of its own, so that the main one needs no MPI.
  block()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME mpi)
    add_subdirectory(capi/mpi)
  endblock()
endif()
add_subdirectory(capi/fortran)
if(SCOREQUANT_CLI)
  add_subdirectory(tools/cli)
  add_subdirectory(tools/cli_columns)
endif()
if(SCOREQUANT_BENCHMARKS)
  add_subdirectory(tools/bench)
endif()
if(SCOREQUANT_TESTS)
  add_subdirectory(tools/reference)
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/Package.cmake)
endif()
