# The fixture `installed` puts a fresh installation in the build tree's prefix/.
set(prefix ${PROJECT_BINARY_DIR}/prefix)
add_test(NAME uninstall COMMAND ${CMAKE_COMMAND} -E rm -rf ${prefix})
add_test(NAME install
         COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(uninstall install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(install PROPERTIES DEPENDS uninstall)
