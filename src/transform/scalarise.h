#pragma once

#include "transform/llvm_passes.h"

namespace headrace::transform {

/// Splits OpenCL's vector types into scalars, which leaves the processor's vectors to the
/// work-items. Vectors of narrow elements are loaded and stored as 32-bit words.
void scalarise(llvm::Function& function, LlvmPasses& passes);

/// Turns each memcpy, memmove and memset into loads and stores.
void expand_block_moves(llvm::Function& function);

} // namespace headrace::transform
