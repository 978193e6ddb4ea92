# Installs our licence, and the notices that Debian keeps for the libraries whose
# code is compiled in, and for toml++, which the command links.
function(scorequant_install_notices folder)
  install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../LICENSE
          DESTINATION ${folder})
  foreach(package libopenblas-pthread-dev libspdlog-dev libfmt-dev
                  libhwy-dev nlohmann-json3-dev libcli11-dev
                  libtomlplusplus-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${folder}
            RENAME ${package}.copyright OPTIONAL)
  endforeach()
  install(FILES /usr/share/common-licenses/LGPL-2.1
                /usr/share/common-licenses/Apache-2.0
          DESTINATION ${folder} OPTIONAL)
endfunction()
