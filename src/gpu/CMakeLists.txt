headrace_library(gpu LLVM
  SOURCES constant_memory.cpp entry.cpp estimates.cpp generate.cpp machine.cpp memory_facts.cpp
  USES headrace_jit headrace_transform)
