headrace_test(runtime
  SOURCES buffer_test.cpp build_test.cpp module_format_test.cpp scheduler_test.cpp transfer_test.cpp
  USES headrace_runtime)
