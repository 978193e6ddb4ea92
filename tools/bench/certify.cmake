add_executable(bench_certify ${CMAKE_CURRENT_LIST_DIR}/certify.cc)
target_link_libraries(bench_certify PRIVATE scorequant scorequant_api)
