set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX GLOBAL)

set(CMAKE_C_VISIBILITY_PRESET hidden)
add_library(scorequant_allgather STATIC allgather.c)
target_include_directories(scorequant_allgather PUBLIC .)
target_link_libraries(scorequant_allgather PUBLIC MPI::MPI_C)

add_library(scorequant_mpi SHARED communicator.c)
target_include_directories(scorequant_mpi PUBLIC .)
target_link_libraries(scorequant_mpi
  PUBLIC scorequant MPI::MPI_C
  PRIVATE scorequant_allgather)
set_target_properties(scorequant_mpi PROPERTIES
  SOVERSION 1
  VERSION ${PROJECT_VERSION}
  INSTALL_RPATH $ORIGIN
  INSTALL_RPATH_USE_LINK_PATH ON)

configure_file(scorequant_mpi.pc.in scorequant_mpi.pc @ONLY)
install(TARGETS scorequant_mpi)
install(FILES scorequant_mpi.h scorequant_mpi.f90 TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scorequant_mpi.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(SCOREQUANT_CLI)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/cli_mpi
                   ${PROJECT_BINARY_DIR}/tools/cli_mpi)
endif()
