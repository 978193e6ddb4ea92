if(NOT TARGET scorequant_command)
  return()
endif()

# Runs the real program in a folder of its own.
add_library(cli_harness STATIC harness.cc)
target_include_directories(cli_harness PUBLIC .)
target_link_libraries(cli_harness
  PUBLIC test_support
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(cli_harness PRIVATE
  SCOREQUANT_COMMAND_DIR="$<TARGET_FILE_DIR:scorequant_command>")
target_compile_options(cli_harness PRIVATE -O0)
add_dependencies(cli_harness scorequant_command)

scorequant_add_tests(cli cli_harness scorequant_cli)
