#pragma once

#include "fpga/operators/float_format.h"

#include <llvm/ADT/FloatingPointMode.h>

namespace headrace::fpga {

Float convert(Float a, FloatFormat format);
Float from_integer(Bits integer, bool is_signed, FloatFormat format);

/// Rounds towards zero and saturates. A NaN gives 0.
Bits to_integer(Float a, unsigned width, bool is_signed);

Float round_to_integral(Float a, llvm::RoundingMode mode);

Bits is_in_class(Float a, llvm::FPClassTest classes);

} // namespace headrace::fpga
