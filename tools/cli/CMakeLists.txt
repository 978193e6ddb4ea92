find_package(CLI11 CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)

# Everything but main, for the tests and for scorequant-mpi.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM cli_sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cc)
# The library and the command replace files in one way.
file(GLOB file_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/files/*.cc)
list(APPEND cli_sources ${file_sources})
add_library(scorequant_cli STATIC ${cli_sources})
target_include_directories(scorequant_cli PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(scorequant_cli
  PUBLIC scorequant scorequant_api
  PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)

scorequant_join_by_folder(scorequant_cli)
# CLI11 takes most of a minute to optimize, and runs once.
set_source_files_properties(arguments.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(scorequant_command main.cc)
target_link_libraries(scorequant_command PRIVATE scorequant_cli)
set_target_properties(scorequant_command PROPERTIES OUTPUT_NAME scorequant)
install(TARGETS scorequant_command)
