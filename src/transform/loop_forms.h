#pragma once

#include "transform/llvm_passes.h"

namespace headrace::transform {

/// The sizes up to which a loop is unrolled in full, once all in it is.
struct UnrollLimits {
  std::uint64_t instructions;
  std::uint64_t array_bytes; ///< Of a private array that could then live in registers.
  std::uint64_t instructions_with_array;
};

/// Asks for that in each loop within the limits that has no hint of its own.
void ask_for_full_unrolling(llvm::Function& function, LlvmPasses& passes, UnrollLimits limits);

/// Asks for a loop to be unrolled in full where that lets a private array live in registers, and
/// not at all where it would copy a barrier.
void advise_unrolling(llvm::Function& function, LlvmPasses& passes);

/// Unrolls a loop by `count`, with another loop for the iterations that are left over.
/// Returns whether it could.
bool unroll_loop(llvm::BasicBlock& header, unsigned count, LlvmPasses& passes);

/// Moves a loop to a function of its own, which a tile then calls for one lane after another.
/// Returns null if it cannot.
llvm::Function* outline_loop(llvm::BasicBlock& header);

} // namespace headrace::transform
