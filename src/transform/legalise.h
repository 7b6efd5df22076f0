#pragma once

#include <llvm/IR/Function.h>

namespace headrace::transform {

/// OpenCL lets a division by zero give any value, but not trap; to LLVM it cannot happen. This
/// gives it a value that is the same in every version of a kernel.
void make_division_total(llvm::Function& function);

/// OpenCL lets a conversion of a float that is out of range give any value of the integer type; to
/// LLVM the result is poison, which need not even fit the type.
void make_conversions_total(llvm::Function& function);

/// Gives the work-item its own copy of each struct parameter that it changes.
void copy_changed_structs(llvm::Function& kernel, const std::vector<bool>& writes);

/// Moves each compare-and-exchange into a function that returns only the old value, because a pair
/// has no vector form. The functions are to be inlined after widening.
void outline_exchanges(llvm::Function& function);

/// Inlines every call of a function that has a body.
void inline_calls(llvm::Function& caller);

/// Removes the hints that are only for the optimiser, and would hold back the widening.
void remove_hints(llvm::Function& function);

} // namespace headrace::transform
