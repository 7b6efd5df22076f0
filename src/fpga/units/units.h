#pragma once

#include "runtime/fpga_design.h"

#include <string_view>
#include <vector>

// The modules that are the same in every design: headrace_buffer_unit, headrace_gather_unit,
// headrace_memory_port, headrace_control and headrace_fifo. Each one's file describes its ports.

namespace headrace::fpga {

/// Cycles from a buffer unit's request to its response, on a hit.
constexpr unsigned unit_latency = 4;

/// The same for headrace_gather_unit, with a memory that answers in 64 cycles.
constexpr unsigned gather_latency = 78;

/// The bundles that join a buffer unit to the memory port.
constexpr unsigned unit_to_port_bits = 702;
constexpr unsigned unit_from_port_bits = 517;

/// The file of `module`, then those of all modules below it.
std::vector<VerilogFile> unit_files(std::string_view module);

/// The parameters of headrace_buffer_unit.
struct BufferUnit {
  bool reads = false;
  bool writes = false;
  unsigned bytes = 4;
  unsigned lines = 0;
  bool ahead = false;
};

// Estimates, fitted to what Yosys makes for a 7-series part. LUTs that hold memory count as LUTs.
FpgaArea buffer_unit_area(const BufferUnit& unit);
FpgaArea gather_unit_area(unsigned bytes);
FpgaArea memory_port_area(unsigned readers, unsigned writers);
FpgaArea control_area(unsigned words);

} // namespace headrace::fpga
