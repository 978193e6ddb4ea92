# What the wheel holds beside the Python sources. scikit-build-core starts here.
cmake_minimum_required(VERSION 3.25)
project(scorequant_wheel LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(SCOREQUANT_BUILD "" CACHE PATH "A finished build, in place of a new one")
set(build ${SCOREQUANT_BUILD})
if(NOT build)
  set(build ${PROJECT_BINARY_DIR}/scorequant)
  set(SCOREQUANT_CLI ON)
  add_subdirectory(${root} ${build} EXCLUDE_FROM_ALL)
  add_custom_target(programs ALL)
  add_dependencies(programs scorequant_command scorequant_columns)
endif()

# A wheel cannot hold links, so the library goes in under its soname.
install(PROGRAMS ${build}/lib/libscorequant.so.${SKBUILD_PROJECT_VERSION}
        DESTINATION libscorequant/lib RENAME libscorequant.so.1)
install(PROGRAMS ${build}/bin/scorequant ${build}/bin/scorequant-columns
        DESTINATION libscorequant/bin)
install(FILES ${root}/include/scorequant.h DESTINATION libscorequant/include)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND \"${CMAKE_STRIP}\" lib/libscorequant.so.1 bin/scorequant bin/scorequant-columns
  WORKING_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/libscorequant\")")

include(${root}/tools/cmake/Notices.cmake)
scorequant_install_notices(${SKBUILD_METADATA_DIR}/licenses)
