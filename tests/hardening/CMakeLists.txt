# These use the shared library, as a host does.
add_library(test_calls STATIC calls.cc fixtures.cc)
target_link_libraries(test_calls PUBLIC test_support scorequant)
target_compile_options(test_calls PRIVATE -O0)
target_compile_definitions(test_calls PRIVATE
  SCOREQUANT_STORED="${PROJECT_SOURCE_DIR}/tests/compatibility/stored/")

scorequant_add_tests(hardening test_calls)
target_compile_definitions(test_hardening PRIVATE
  SCOREQUANT_HEADER="${PROJECT_SOURCE_DIR}/include/scorequant.h")

# Programs of their own: one replaces operator new, one caps its memory, which a
# sanitizer cannot bear, and one is all that ThreadSanitizer has to build.
foreach(name allocation memory_cap sharing)
  add_executable(test_${name} ${name}.cc)
  target_link_libraries(test_${name} PRIVATE test_calls)
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
endforeach()
target_sources(test_allocation PRIVATE failing_new.cc)
set_tests_properties(hardening allocation memory_cap sharing PROPERTIES
  TIMEOUT 600)

if(SCOREQUANT_CLI)
  add_test(NAME memory_cap_command
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/memory_cap_command.sh
            $<TARGET_FILE:scorequant_command>)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/fuzz fuzz)
endif()
