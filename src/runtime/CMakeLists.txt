headrace_library(print SOURCES print_buffer.cpp print_format.cpp USES headrace_support)

headrace_library(runtime
  SOURCES buffer.cpp build.cpp compiler_library.cpp extents.cpp host_memory.cpp kernel_launch.cpp
          module_format.cpp options.cpp scheduler.cpp scheduler_streams.cpp
          scheduler_threads.cpp transfer.cpp
  USES headrace_support nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
