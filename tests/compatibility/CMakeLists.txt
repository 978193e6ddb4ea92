# abidiff reads the types of the exports from debug information.
if(CMAKE_UNITY_BUILD)
  get_property(group SOURCE ${PROJECT_SOURCE_DIR}/capi/version.cc
               TARGET_DIRECTORY scorequant_objects PROPERTY UNITY_GROUP)
  set(exports
      ${PROJECT_BINARY_DIR}/CMakeFiles/scorequant_objects.dir/Unity/unity_${group}_cxx.cxx)
else()
  file(GLOB exports ${PROJECT_SOURCE_DIR}/capi/*.cc)
endif()
set_property(SOURCE ${exports} TARGET_DIRECTORY scorequant_objects
             APPEND PROPERTY COMPILE_OPTIONS -g)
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
