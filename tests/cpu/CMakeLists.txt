headrace_test(cpu
  SOURCES access_test.cpp control_test.cpp cpu_case.cpp tile_test.cpp
  USES headrace_devices)
target_precompile_headers(cpu_test PRIVATE <gmock/gmock.h> <filesystem> <fmt/format.h>)
add_dependencies(cpu_test headrace-compiler)
