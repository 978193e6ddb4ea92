# scorequant_add_installed_test(NAME SCRIPT ARGUMENTS...) runs a script of the
# current folder against the installed library. See common.sh.
function(scorequant_add_installed_test name script)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED installed
    SKIP_RETURN_CODE 77
    ENVIRONMENT "SOURCE_DIR=${PROJECT_SOURCE_DIR};BUILD_DIR=${PROJECT_BINARY_DIR};\
LIBDIR=${CMAKE_INSTALL_LIBDIR};CMAKE=${CMAKE_COMMAND}")
endfunction()
