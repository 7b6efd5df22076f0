#pragma once

#include "runtime/fpga_design.h"

namespace headrace::fpga {

constexpr std::uint32_t first_argument_offset = 0x10;

/// Puts the arguments where the vendor does, each followed by a spare word, and after them what
/// only our runtime sets. Throws InputError if they do not fit the control port.
FpgaRegisters lay_out_registers(const Signature& kernel, bool prints);

} // namespace headrace::fpga
