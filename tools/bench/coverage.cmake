add_executable(coverage ${CMAKE_CURRENT_LIST_DIR}/coverage.cc
               ${CMAKE_CURRENT_LIST_DIR}/coverage_laws.cc)
target_link_libraries(coverage PRIVATE scorequant scorequant_api)
if(SCOREQUANT_TESTS)
  add_test(NAME coverage COMMAND coverage --quick)
endif()
