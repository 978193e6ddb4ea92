if(SCOREQUANT_MPI)
  add_executable(bench_mpi_scaling ${CMAKE_CURRENT_LIST_DIR}/mpi_scaling.cc)
  target_link_libraries(bench_mpi_scaling PRIVATE
    scorequant_mpi scorequant_api MPI::MPI_CXX)
endif()
