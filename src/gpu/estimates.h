#pragma once

#include <llvm/IR/Function.h>

namespace headrace::gpu {

/// Gives the special-function units each division and square root of floats that OpenCL lets them
/// estimate. It must precede specialisation, so that every version makes the same choices.
void use_estimates(llvm::Function& kernel);

/// An estimate of a subnormal number needs three more instructions, to scale it and the result.
/// This drops them where the operand cannot be one.
void drop_needless_scaling(llvm::Function& function);

/// The assembler folds an estimate of a constant to other bits than the hardware gives. So that
/// all versions agree, this merges an operand that may be constant with `zero`.
void hide_constant_operands(llvm::Function& function, llvm::Instruction& zero);

} // namespace headrace::gpu
