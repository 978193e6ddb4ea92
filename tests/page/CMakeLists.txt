if(NOT TARGET scorequant_command)
  return()
endif()

# The tests in a browser report a skip without chromium on the path.
scorequant_add_tests(page cli_harness)
