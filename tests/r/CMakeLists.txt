# The R package, against the installed library. Nothing is written to the
# source tree, and nothing needs a network.

find_program(SCOREQUANT_R R REQUIRED)

set(library ${PROJECT_BINARY_DIR}/r-library)
set(package ${PROJECT_SOURCE_DIR}/capi/r)
set(environment
    PKG_CONFIG_PATH=${PROJECT_BINARY_DIR}/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig
    R_LIBS=${library}
    R=${SCOREQUANT_R}
    SCOREQUANT_SOURCE=${PROJECT_SOURCE_DIR})

add_test(NAME r_install
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${package} ${library})
add_test(NAME r_check COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh)
add_test(NAME r_session COMMAND ${SCOREQUANT_R} --vanilla --no-echo
  -f ${CMAKE_CURRENT_SOURCE_DIR}/session_test.R)
add_test(NAME r_lint COMMAND ${SCOREQUANT_R} --vanilla --no-echo
  -f ${CMAKE_CURRENT_SOURCE_DIR}/lint.R)

set_tests_properties(r_install PROPERTIES ENVIRONMENT "${environment}"
  FIXTURES_REQUIRED installed FIXTURES_SETUP r_package)
set_tests_properties(r_check r_session r_lint PROPERTIES
  ENVIRONMENT "${environment}" FIXTURES_REQUIRED "installed;r_package")
