find_package(Threads REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)

# Header-only, so that the host's own spdlog and its registry are never touched.
add_library(scorequant_spdlog INTERFACE)
target_include_directories(scorequant_spdlog SYSTEM INTERFACE
  $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(scorequant_spdlog INTERFACE FMT_HEADER_ONLY)

# By default the BLAS is private to the library. A shared one can be replaced by
# the host's (R's, or Julia's stubs), and its thread count, which changes the
# bits of a result, is not ours to set. It must be the pthread build: Debian's
# serial OpenBLAS has no locks, and gives wrong sums under concurrent calls.
add_library(scorequant_blas INTERFACE)
if(SCOREQUANT_SHARED_BLAS)
  find_library(SCOREQUANT_OPENBLAS_SHARED openblas REQUIRED)
  target_link_libraries(scorequant_blas INTERFACE ${SCOREQUANT_OPENBLAS_SHARED})
  set(SCOREQUANT_PRIVATE_LIBS "-lopenblas")
else()
  find_library(SCOREQUANT_OPENBLAS_STATIC libopenblas.a
               PATH_SUFFIXES openblas-pthread REQUIRED)
  target_link_libraries(scorequant_blas INTERFACE
    ${SCOREQUANT_OPENBLAS_STATIC} gfortran)
  target_compile_definitions(scorequant_blas INTERFACE SCOREQUANT_STATIC_BLAS)
  target_link_options(scorequant_blas INTERFACE
    LINKER:--wrap=openblas_num_threads_env)
  set(SCOREQUANT_PRIVATE_LIBS "-lgfortran")
endif()
