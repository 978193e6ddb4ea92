# abidiff reads the types of the exports from debug information. A unity build
# would compile files with flags of their own apart, so it goes without.
if(NOT CMAKE_UNITY_BUILD)
  file(GLOB capi_sources ${PROJECT_SOURCE_DIR}/capi/*.cc)
  foreach(source ${capi_sources})
    file(STRINGS ${source} exports REGEX "^[a-z0-9_ *]+ sq_[a-z_]+\\(")
    if(exports)
      set_property(SOURCE ${source} TARGET_DIRECTORY scorequant_objects
                   APPEND PROPERTY COMPILE_OPTIONS -g)
    endif()
  endforeach()
endif()
if(SCOREQUANT_MPI)
  target_compile_options(scorequant_mpi PRIVATE -g)
endif()

set(gates lists history abi breaks)
if(SCOREQUANT_CLI)
  list(APPEND gates stored_files)
endif()
foreach(gate ${gates})
  add_test(NAME compatibility_${gate}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${gate}_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(compatibility_${gate} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
if(CMAKE_UNITY_BUILD)
  set_tests_properties(compatibility_abi PROPERTIES DISABLED ON)
endif()
