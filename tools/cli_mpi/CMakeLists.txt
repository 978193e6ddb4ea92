add_executable(scorequant_mpi_command main.cc)
target_link_libraries(scorequant_mpi_command PRIVATE
  scorequant_cli scorequant_mpi scorequant_allgather MPI::MPI_CXX)
set_target_properties(scorequant_mpi_command PROPERTIES
  OUTPUT_NAME scorequant-mpi
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS scorequant_mpi_command)
