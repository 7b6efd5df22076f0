headrace_library(fpga_operators LLVM
  SOURCES bits.cpp division.cpp float_arithmetic.cpp float_conversions.cpp float_format.cpp
          operators.cpp
  USES headrace_support)
