#pragma once

#include <llvm/IR/Function.h>

namespace headrace::transform {

/// Moves each load, with the arithmetic that only its address needs, down to its first use in its
/// block. Unrolling tends to leave all loads first, and a tile has too few registers for that.
void sink_loads(llvm::Function& function);

} // namespace headrace::transform
