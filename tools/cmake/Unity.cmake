# Files that check input, convert it, or write reports, and take no time to
# speak of when they run. At -O1 they compile in half the time.
function(scorequant_is_cold source result)
  set(cold
    "capi/.*"
    "src/(base|files)/.*"
    "src/design/(analysis|baselines|channel_search|channel_setup|channels)"
    "src/design/(comparison|design|design_rule|diagnosis|double_counting)"
    "src/design/(fit_model|picture|shape_search|stream_plan|sums_bytes|workspace)"
    "src/rebin/(json_tree|merge_workspace|read_workspace|rebin|search_plan)"
    "src/rebin/(validation|workspace)"
    "src/rule/(cells_source|conditions|export_.*|json_fields|rule_file|rule_reader)"
    "tools/cli/[^/]*"
    "tools/cli/(commands|design|html|summary)/.*")
  list(JOIN cold "|" cold)
  file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR} ${source})
  string(REGEX MATCH "^(${cold})\\.cc$" match ${source})
  set(${result} "${match}" PARENT_SCOPE)
endfunction()

# A unity build joins the target's files of each folder. Where it optimizes
# fully, it joins the cold ones apart.
function(scorequant_join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  set(units ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH group)
    cmake_path(GET group FILENAME group)
    scorequant_is_cold(${source} cold)
    if(cold AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
      string(APPEND group _cold)
      set_property(SOURCE ${units}/unity_${group}_cxx.cxx
                   PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release,>:-O1>)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
