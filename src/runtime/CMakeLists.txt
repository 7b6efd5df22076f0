headrace_library(print SOURCES print_buffer.cpp print_format.cpp USES headrace_support)

headrace_library(runtime
  SOURCES build.cpp compiler_library.cpp module_format.cpp options.cpp
  USES headrace_support nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
