if(NOT TARGET scorequant_command)
  return()
endif()

# Needs chromium on the path.
scorequant_add_tests(page cli_harness)
