#pragma once

#include "fpga/graph/graph.h"
#include "fpga/schedule/problem.h"

#include <string_view>

namespace headrace::fpga {

/// What the cells of a family of FPGAs cost in time. Routing is not counted.
struct Part {
  std::string_view name;
  Picoseconds register_delay; ///< From the clock to a flip-flop's output, and its set-up time.
  Picoseconds gate;           ///< One small gate, a few of which share a LUT.
  Picoseconds lut;            ///< A LUT with all of its inputs used.
  Picoseconds carry_ends;     ///< Into a carry chain and out of it.
  Picoseconds carry_step;     ///< Along four bits of it.
  Picoseconds dsp;
  Picoseconds block_ram_output;
  Picoseconds ram_input;
  Picoseconds memory_units; ///< The longest path in the fixed modules that reach buffers.
  unsigned dsp_wide_bits;   ///< Of unsigned factors.
  unsigned dsp_narrow_bits;

  /// Of a node that is not an effect.
  [[nodiscard]] Picoseconds delay(const Node& node, const Segment& segment) const;
  [[nodiscard]] Picoseconds multiplexer(unsigned inputs) const;
  [[nodiscard]] unsigned widest_adder(Picoseconds period) const;
  [[nodiscard]] unsigned widest_shift_amount(Picoseconds period) const;
};

/// By the name of a family, or of a device in one. Throws InputError.
const Part& find_part(std::string_view name);

} // namespace headrace::fpga
