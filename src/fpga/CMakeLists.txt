add_subdirectory(units)
add_subdirectory(operators)

headrace_library(fpga LLVM
  SOURCES
    estimate.cpp generate.cpp messages.cpp
    prepare/accesses.cpp prepare/exit_tests.cpp prepare/loop_hints.cpp prepare/range.cpp
    prepare/unroll.cpp
    graph/balance.cpp graph/builder.cpp graph/cycles.cpp graph/fit.cpp graph/graph.cpp
    graph/logic.cpp graph/narrow.cpp graph/operations.cpp graph/segments.cpp graph/translate.cpp
    graph/values.cpp
    memory/dependences.cpp memory/forwarding.cpp memory/objects.cpp memory/orders.cpp
    memory/partition.cpp memory/ports.cpp memory/word_access.cpp
    schedule/checker.cpp schedule/explain.cpp schedule/formulate.cpp schedule/part.cpp
    schedule/pipeline.cpp schedule/solver.cpp
    rtl/arrays.cpp rtl/buffers.cpp rtl/netlist.cpp rtl/pipeline_writer.cpp rtl/pipes.cpp
    rtl/print.cpp rtl/registers.cpp rtl/top.cpp rtl/verilog.cpp
  USES headrace_transform headrace_fpga_operators headrace_fpga_units)
