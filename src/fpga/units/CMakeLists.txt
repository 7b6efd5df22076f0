headrace_library(fpga_units SOURCES units.cpp USES headrace_support)
headrace_embed(headrace_fpga_units unit_files.inc
  headrace_arbiter.v headrace_buffer_unit.v headrace_burst_builder.v headrace_control.v
  headrace_fifo.v headrace_gather_unit.v headrace_last_word.v headrace_line_cache.v
  headrace_line_writer.v headrace_memory_port.v)
