# The exported header is compiled by this build's compilers, and by Clang.
find_program(SCOREQUANT_CLANG clang NO_CMAKE_SYSTEM_PATH)
target_compile_definitions(test_rule PRIVATE
  SCOREQUANT_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data"
  SCOREQUANT_CC="${CMAKE_C_COMPILER}"
  SCOREQUANT_CXX="${CMAKE_CXX_COMPILER}"
  SCOREQUANT_CLANG="${SCOREQUANT_CLANG}")
target_link_libraries(test_rule PRIVATE ${CMAKE_DL_LIBS})
