file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cc capi/*.cc)

# Objects, so that the tests can reach the core that the library hides.
add_library(scorequant_objects OBJECT ${core_sources})
target_include_directories(scorequant_objects PUBLIC include src .)
target_link_libraries(scorequant_objects
  PUBLIC scorequant_blas hwy::hwy Threads::Threads
  PRIVATE scorequant_spdlog nlohmann_json::nlohmann_json Boost::headers)
target_compile_definitions(scorequant_objects PRIVATE
  SCOREQUANT_VERSION="${PROJECT_VERSION}")
target_compile_options(scorequant_objects PRIVATE -fno-math-errno)

include(${CMAKE_CURRENT_LIST_DIR}/Unity.cmake)
scorequant_join_by_folder(scorequant_objects)

# Highway compiles a kernel file once for each instruction set.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*_simd.cc)
set_source_files_properties(${simd_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
# The kernels use nothing that SSSE3 or the successors of AVX-512 (the lower
# bits) add.
target_compile_definitions(scorequant_objects PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX3-1))")

add_library(scorequant SHARED)
add_library(scorequant::scorequant ALIAS scorequant)
target_link_libraries(scorequant PRIVATE scorequant_objects)
target_include_directories(scorequant PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(scorequant PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/capi/scorequant.map
  LINKER:--as-needed)
set_target_properties(scorequant PROPERTIES
  SOVERSION 1
  VERSION ${PROJECT_VERSION}
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/capi/scorequant.map)
