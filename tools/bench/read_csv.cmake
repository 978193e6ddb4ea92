if(TARGET scorequant_cli)
  add_executable(bench_read_csv ${CMAKE_CURRENT_LIST_DIR}/read_csv.cc)
  target_link_libraries(bench_read_csv PRIVATE scorequant_cli)
endif()
