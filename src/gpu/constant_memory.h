#pragma once

#include <llvm/IR/Function.h>

namespace headrace::gpu {

/// Moves all constant memory to global memory, and returns the kernel that replaces this one.
///
/// PTX cannot pass a buffer in its constant space, and a kernel may choose between such a buffer
/// and a table of its own, so both must be global. They are read through the read-only cache.
llvm::Function& make_constants_global(llvm::Function& kernel);

} // namespace headrace::gpu
