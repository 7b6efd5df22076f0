cmake_minimum_required(VERSION 3.25)
project(Headrace VERSION 0.1.0 LANGUAGES C CXX)

option(HEADRACE_TESTS "Build the tests" ON)
option(HEADRACE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

# A folder includes only the folders above it.
set(folders support runtime frontend transform jit cpu gpu fpga compiler report devices api cli)
foreach(folder IN LISTS folders)
  add_subdirectory(src/${folder})
endforeach()

add_subdirectory(bench)

if(HEADRACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
