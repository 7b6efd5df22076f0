headrace_library(cpu LLVM
  SOURCES cost_model.cpp entry.cpp finish.cpp generate.cpp loop_facts.cpp pipe_calls.cpp plan.cpp processor.cpp
          register_pressure.cpp remarks.cpp
  USES headrace_jit headrace_transform)
