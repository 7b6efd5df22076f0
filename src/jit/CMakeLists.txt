headrace_library(jit LLVM SOURCES link_image.cpp machine.cpp USES headrace_support)
