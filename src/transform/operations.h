#pragma once

#include "transform/wide_builder.h"

namespace headrace::transform {

/// Widens an instruction that computes a value and touches no memory.
/// If its shape is uniform, some lane must be known to run.
Parts widen_operation(WideBuilder& builder, const llvm::Instruction& instruction, const Mask& mask);

/// A copy of `instruction` with each operand replaced, at the builder's position.
llvm::Instruction* copy_with(WideBuilder& builder, const llvm::Instruction& instruction,
                             llvm::function_ref<llvm::Value*(const llvm::Value*)> operand);

/// Whether a value that differs between lanes can be a vector when this instruction makes it.
bool has_vector_form(const llvm::Instruction& instruction);

} // namespace headrace::transform
