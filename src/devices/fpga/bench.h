#pragma once

#include "devices/fpga/axi.h"
#include "runtime/fpga_design.h"

#include <string>

// The module that is simulated wraps a design, and packs its ports into four vectors that have the
// layout of the types below. So one piece of C++ serves every design.

namespace headrace::fpga_device {

struct BenchInputs {
  AxiSlave memory;
  std::uint32_t is_running = 0; ///< 0 resets the design.
  std::uint32_t awvalid = 0;
  std::uint32_t awaddr = 0;
  std::uint32_t wvalid = 0;
  std::uint32_t wdata = 0;
};

struct BenchOutputs {
  AxiMaster memory;
  std::uint32_t awready = 0;
  std::uint32_t wready = 0;
  std::uint32_t interrupt = 0;
  std::uint32_t fault = 0;
  std::uint32_t fault_offset = 0;
  std::uint32_t wait = 0;
};

/// In each of the two vectors for pipes, every pipe has a word for its handshake and then this
/// many for its data, whichever way that goes. One more word ends the vector.
inline std::size_t data_words(const FpgaPipe& pipe) {
  return (pipe.bits + 31) / 32;
}

std::size_t pipe_vector_words(const FpgaDesign& design);

/// The module headrace_bench. It registers its inputs, so that one evaluation settles a cycle.
std::string bench_verilog(const FpgaDesign& design);

} // namespace headrace::fpga_device
