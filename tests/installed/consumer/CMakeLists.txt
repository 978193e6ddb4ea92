cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)

find_package(scorequant 1.0 REQUIRED)
add_executable(minimal ../../../tools/examples/minimal.c)
target_link_libraries(minimal PRIVATE scorequant::scorequant)
