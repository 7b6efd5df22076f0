#pragma once

#include "fpga/operators/bits.h"

namespace headrace::fpga {

struct Division {
  Bits quotient;
  Bits remainder;
};

/// Of any two widths. The quotient is as wide as the dividend, and the remainder as the divisor.
/// A constant divisor takes a multiplier, and any other a subtractor for each bit of the dividend.
Division divide_unsigned(Bits dividend, Bits divisor);

/// The first `count` bits of a quotient between 0 and 2, of operands that are equally wide.
Division divide_fractions(Bits dividend, Bits divisor, unsigned count);

/// The floor of the root of an even number of bits, as the quotient, and what it leaves.
Division square_root(Bits radicand);

} // namespace headrace::fpga
