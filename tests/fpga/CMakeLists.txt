headrace_test(fpga_operators LLVM SOURCES operators_test.cpp USES headrace_fpga_operators)
# It goes through a million values for each operator.
target_compile_options(fpga_operators_test PRIVATE -O1)
