#pragma once

#include "runtime/signature.h"
#include "support/dump.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The contract between the hardware back end and whatever runs or reports its designs.
//
// A design's top module has these ports:
//   ap_clk, ap_rst_n (synchronous), interrupt
//   s_axi_control_*   AXI4-Lite: 32 bits of data, 16 of address
//   m_axi_gmem_*      AXI4: 512 bits of data, 64 of address, one id; only if it `has_memory_port`
//   PORT_tdata, PORT_tvalid, PORT_tready   for each of its `pipes`
// With the macro HEADRACE_WATCH defined it also has three 32-bit outputs, for a simulator:
//   watch_fault    1 + an index of `sites`, in the cycle of an access outside its buffer; else 0
//   watch_offset   that access's offset in bytes, modulo 2^32
//   watch_wait     1 + an index of `sites`, while the kernel waits for a pipe there; else 0

namespace headrace {

constexpr std::uint64_t fpga_buffer_alignment = 64;
/// Offsets in a buffer have 32 bits, and half of them are left to mean "before the start".
constexpr std::uint64_t fpga_buffer_limit = std::uint64_t{1} << 31;

struct SourcePosition {
  std::string file;
  unsigned line = 0; ///< 0 if unknown.
  unsigned column = 0;

  bool operator==(const SourcePosition&) const = default;
};

/// Where a launch's values go in the control port, as byte offsets. 0x00 to 0x0C are the vendor's
/// control and interrupt registers. Every register is 0 after reset.
struct FpgaRegisters {
  struct Argument {
    /// Of a value's bytes or a buffer's 64-bit address. A local argument's is not read.
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
    /// Of a buffer's 32-bit size. Nothing is read ahead beyond it, so 0 is slow but safe.
    std::optional<std::uint32_t> size_offset;
  };

  std::vector<Argument> arguments; ///< One for each parameter.
  std::optional<Argument> print_buffer;

  /// Bit 0 promises that no buffer which the kernel writes overlaps another of its buffers.
  std::uint32_t distinct_buffers = 0;
  // 32 bits each. The range must be small (see `small_range_limit`), and a size of 0 means 1.
  std::uint32_t dimensions = 0;
  std::array<std::uint32_t, 3> global_size{};
  std::array<std::uint32_t, 3> global_offset{};
  std::array<std::uint32_t, 3> local_size{};
  std::array<std::uint32_t, 3> group_count{};
  std::uint32_t end = 0;
};

/// One end of a program-scope pipe. Its FIFO lies between the kernels, outside both designs.
struct FpgaPipe {
  std::string name; ///< As in the source.
  std::string port; ///< What the names of its signals start with.
  bool is_output = false;
  unsigned bits = 0;
  unsigned depth = 0;
};

/// An access to a buffer or a pipe.
struct FpgaSite {
  SourcePosition position;
  bool is_write = false;
  unsigned bytes = 0;
  std::optional<unsigned> parameter; ///< The buffer's; none for the print buffer or a pipe.
  std::optional<unsigned> pipe;      ///< An index of FpgaDesign::pipes.
};

struct FpgaArea {
  std::uint64_t luts = 0;
  std::uint64_t flip_flops = 0;
  std::uint64_t dsps = 0;
  std::uint64_t block_rams = 0; ///< Of 18 kilobits.

  FpgaArea& operator+=(const FpgaArea& other) {
    luts += other.luts;
    flip_flops += other.flip_flops;
    dsps += other.dsps;
    block_rams += other.block_rams;
    return *this;
  }
};

/// Why a loop cannot start its iterations any faster.
struct FpgaLimit {
  struct Step {
    SourcePosition position;
    std::string operation;
    double delay_ns = 0;
  };

  std::string cause;
  std::vector<Step> steps; ///< Round the recurrence, or the accesses that share the port.
  std::string advice;
};

struct FpgaLoop {
  enum class Form { pipelined, sequential, unrolled };

  std::string name; ///< Its label, or such as "Loop 1.2".
  SourcePosition position;
  Form form = Form::sequential;
  unsigned target_ii = 1;
  unsigned ii = 0;
  unsigned depth = 0;
  std::optional<std::uint64_t> trips;   ///< The most, as the code or a hint gives it.
  std::optional<std::uint64_t> latency; ///< Cycles for those trips, if memory never stalls.
  std::optional<FpgaLimit> limit;       ///< If `ii` is above the target.
};

/// An array on the chip, or the way to a buffer.
struct FpgaMemory {
  std::string name;
  std::string kind;
  std::uint64_t words = 0; ///< In each bank; 0 for a buffer.
  unsigned word_bits = 0;
  unsigned banks = 1;
  unsigned ports = 1;
};

/// What Yosys makes of a design.
struct FpgaSynthesis {
  FpgaArea area;
  double longest_path_ns = 0;
};

struct FpgaReport {
  std::string part;
  double clock_mhz = 0;
  double longest_path_ns = 0; ///< Estimated, as the area is.
  FpgaArea area;
  std::optional<std::uint64_t> latency; ///< Cycles for a range of one work-item.
  std::vector<FpgaLoop> loops;
  std::vector<FpgaMemory> memories;
  std::optional<FpgaSynthesis> synthesis; ///< Added by whoever runs Yosys.
};

struct VerilogFile {
  std::string name;
  std::string text;
};

struct FpgaDesign {
  std::string top;                ///< The top module, which has the kernel's name.
  std::vector<VerilogFile> files; ///< One module each, the top one first.
  FpgaRegisters registers;
  bool has_memory_port = false;
  std::vector<FpgaPipe> pipes;
  std::vector<FpgaSite> sites;

  std::vector<bool> writes; ///< For each parameter, whether the kernel may write through it.
  bool sees_groups = true;  ///< If not, the local sizes and group counts are not read.
  std::uint64_t max_group_size = 1;
  std::uint64_t local_bytes = 0; ///< Of the kernel's own variables.
  FpgaReport report;
};

struct FpgaRequest {
  std::string_view bitcode; ///< Of an executable Module.
  Signature kernel;
  std::string part = "xc7";
  double clock_mhz = 200;
  bool distinct_buffers = false;      ///< Leaves out the mode for buffers that overlap.
  bool relax_ii_for_timing = true;    ///< If not, a loop keeps its target II and misses the clock.
  std::uint64_t max_group_size = 256; ///< For a kernel with barriers that requires none.
  std::uint64_t local_argument_bytes = 16384; ///< The room for each local argument.
  Dump dump;
};

struct FpgaResult {
  std::optional<FpgaDesign> design; ///< None on a failure.
  std::string log;                  ///< Errors and warnings.
};

} // namespace headrace
