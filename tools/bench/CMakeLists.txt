# Each program of this folder is described by its own .cmake file.
file(GLOB programs CONFIGURE_DEPENDS *.cmake)
foreach(program IN LISTS programs)
  include(${program})
endforeach()
