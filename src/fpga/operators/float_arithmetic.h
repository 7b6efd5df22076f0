#pragma once

#include "fpga/operators/float_format.h"

namespace headrace::fpga {

Float add(Float a, Float b);
Float multiply(Float a, Float b);
/// a * b + c, rounded once.
Float multiply_add(Float a, Float b, Float c);
Float divide(Float a, Float b);
Float square_root(Float a);
/// a * 2^power, for a signed integer.
Float scale(Float a, Bits power);

Bits compare(llvm::CmpInst::Predicate predicate, Float a, Float b);

/// The lesser or the greater, with -0 less than +0. A NaN loses to a number.
Float extreme(Float a, Float b, bool wants_greater);

} // namespace headrace::fpga
