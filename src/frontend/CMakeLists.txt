headrace_library(frontend LLVM SOURCES primitives.cpp USES headrace_support)
