#pragma once

#include <llvm/IR/Function.h>

namespace headrace::fpga {

/// Turns atomic operations into volatile loads and stores, and removes fences. Work-items take
/// their turns in one pipeline, so it is enough that these accesses keep their order.
/// Returns whether the kernel may use them to hand other data from one work-item to another.
bool lower_atomics(llvm::Function& function);

/// Makes each access to a vector an access to one integer, so that it stays one wide word when
/// the arithmetic is split into scalars.
void keep_vector_accesses_whole(llvm::Function& function);

/// Splits each access to a struct or an array, and each that might cross a word of its own size, or
/// a line.
void split_unaligned_accesses(llvm::Function& function);

} // namespace headrace::fpga
