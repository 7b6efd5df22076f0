#pragma once

#include <llvm/IR/Function.h>

namespace headrace::transform {

/// C promotes 8-bit data to `int`. This computes in 16 bits whatever comes from narrow data and is
/// known to fit, so that a register holds twice as many lanes.
void narrow_integers(llvm::Function& function);

} // namespace headrace::transform
