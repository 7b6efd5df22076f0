find_package(GTest REQUIRED)
include(GoogleTest)

# headrace_test(NAME [LLVM] SOURCES file... USES target...) makes the program NAME_test.
function(headrace_test name)
  cmake_parse_arguments(arg "LLVM" "" "SOURCES;USES" ${ARGN})
  add_executable(${name}_test ${arg_SOURCES})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE ${arg_USES} GTest::gmock GTest::gtest_main)
  # The speed of a test's own code matters less than the time that it takes to build.
  target_compile_options(${name}_test PRIVATE -O0)
  if(arg_LLVM)
    target_link_libraries(${name}_test PRIVATE headrace_llvm)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600
    ENVIRONMENT HEADRACE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

foreach(folder IN LISTS folders ITEMS random)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
