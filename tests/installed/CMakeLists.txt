# The fixture `installed` puts a fresh installation in the build tree's prefix/.
set(prefix ${PROJECT_BINARY_DIR}/prefix)
add_test(NAME uninstall COMMAND ${CMAKE_COMMAND} -E rm -rf ${prefix})
add_test(NAME install
         COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(uninstall install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(install PROPERTIES DEPENDS uninstall)

include(script_test.cmake)
scorequant_add_installed_test(installed_examples examples_test.sh)
scorequant_add_installed_test(installed_moved_prefix moved_prefix_test.sh)
scorequant_add_installed_test(installed_symbols symbols_test.sh)
# A shared BLAS starts its own threads, which are not ours to prevent.
if(NOT SCOREQUANT_SHARED_BLAS)
  scorequant_add_installed_test(installed_no_threads no_threads_test.sh)
endif()
