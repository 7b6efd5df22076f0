#include "fpga/schedule/part.h"

#include "support/error.h"

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

// From `sta` in Yosys 0.23 after `synth_xilinx -family xc7 -abc9`, on single operations between
// registers. ABC trades slack for area, so a LUT is taken at its slowest input.
constexpr Part xc7{.name = "xc7",
                   .register_delay = 500,
                   .gate = 260,
                   .lut = 640,
                   .carry_ends = 990,
                   .carry_step = 114,
                   .dsp = 3100,
                   .block_ram_output = 2150,
                   .ram_input = 600,
                   .memory_units = 3900,
                   .dsp_wide_bits = 24,
                   .dsp_narrow_bits = 17};

constexpr unsigned lut_inputs = 6;
constexpr unsigned amount_bits_per_lut = 2;
constexpr unsigned narrowest_adder = 8;

/// Of a tree of LUTs that reduces this many bits to one.
Picoseconds tree_delay(const Part& part, unsigned bits) {
  Picoseconds delay = 0;
  for (; bits > lut_inputs; bits = divideCeil(bits, lut_inputs))
    delay += part.lut;
  return delay + (bits > 3 ? part.lut : part.gate);
}

} // namespace

Picoseconds Part::multiplexer(unsigned inputs) const {
  return inputs <= 1 ? 0 : tree_delay(*this, 2 * inputs - 1);
}

unsigned Part::widest_adder(Picoseconds period) const {
  return std::max<int>((period - register_delay - carry_ends) / carry_step * 4, narrowest_adder);
}

unsigned Part::widest_shift_amount(Picoseconds period) const {
  return std::max((period - register_delay) / lut, 1) * amount_bits_per_lut;
}

Picoseconds Part::delay(const Node& node, const Segment& segment) const {
  const auto input = [&](unsigned position) -> const Node& {
    return segment.nodes[node.inputs[position]];
  };
  const auto compared_bits = [&] {
    return input(0).width * (input(0).op == Op::constant || input(1).op == Op::constant ? 1 : 2);
  };
  switch (node.op) {
  case Op::bit_not:
    return gate / 4;
  case Op::bit_and:
  case Op::bit_or:
  case Op::bit_xor:
  case Op::select:
    return gate;
  case Op::add:
  case Op::subtract:
    return node.width <= 2
               ? lut
               : carry_ends + carry_step * static_cast<int>(divideCeil(node.width, 4) - 1);
  case Op::multiply:
    return dsp;
  case Op::shift_left:
  case Op::shift_right:
  case Op::shift_right_signed:
    return lut * static_cast<int>(divideCeil(live_bits(input(1), segment), amount_bits_per_lut));
  case Op::equal:
    return tree_delay(*this, compared_bits());
  case Op::less:
  case Op::less_signed:
    if (compared_bits() <= lut_inputs)
      return lut;
    return carry_ends + gate + carry_step * static_cast<int>(divideCeil(input(0).width, 12));
  default:
    return 0;
  }
}

const Part& find_part(std::string_view name) {
  if (!name.starts_with(xc7.name))
    throw InputError(fmt::format("there are no delays for the part '{}': only Xilinx 7-series "
                                 "parts are known, whose names start with 'xc7'",
                                 name));
  return xc7;
}

} // namespace headrace::fpga
