set(julia ${PROJECT_SOURCE_DIR}/tools/julia.sh -O0 --depwarn=error)
add_test(NAME julia
  COMMAND ${julia} ${PROJECT_SOURCE_DIR}/capi/julia/test/runtests.jl)
add_test(NAME julia_manual
  COMMAND ${julia} ${CMAKE_CURRENT_SOURCE_DIR}/manual.jl)

# pkg-config finds the installed library. The depot's trailing colon keeps
# Julia's own precompiled standard library in reach.
set(environment
  SCOREQUANT_LIBRARY=
  PKG_CONFIG_PATH=${PROJECT_BINARY_DIR}/prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig
  JULIA_DEPOT_PATH=${CMAKE_CURRENT_BINARY_DIR}/depot:)
set_tests_properties(julia julia_manual PROPERTIES
  ENVIRONMENT "${environment}" FIXTURES_REQUIRED installed SKIP_RETURN_CODE 77)
