headrace_library(transform LLVM
  SOURCES accesses.cpp block_widener.cpp buffer_alias.cpp control_tree.cpp divergence.cpp
          full_copies.cpp lane_by_lane.cpp legalise.cpp likely_shapes.cpp llvm_passes.cpp loop_forms.cpp memory.cpp
          narrow_integers.cpp operations.cpp private_memory.cpp regions.cpp scalarise.cpp shape.cpp shapes.cpp
          shuffles.cpp simplify.cpp sink_loads.cpp split_addresses.cpp summary.cpp wide_builder.cpp widen.cpp
          stages.cpp work_item.cpp
  USES headrace_frontend)
