find_package(benchmark CONFIG REQUIRED)
add_executable(bench_scan scan.cc)
target_link_libraries(bench_scan PRIVATE scorequant_objects benchmark::benchmark)
