# Installs our licence, and those of the libraries whose code is compiled in or
# copied into the wheel. They are kept in tools/licenses, as their makers
# publish them, since no two systems keep them in one place.
function(scorequant_install_notices folder)
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../LICENSE
          DESTINATION ${folder})
  install(DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../licenses/
          DESTINATION ${folder})
endfunction()
