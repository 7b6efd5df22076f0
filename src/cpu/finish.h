#pragma once

#include "transform/llvm_passes.h"

namespace headrace::cpu {

/// Optimises a loop that each work-item runs alone, with vectors across its iterations.
void optimise_lone_loop(llvm::Function& loop, transform::LlvmPasses& passes);

/// Optimises a widened function, and inlines what it calls for each lane.
void optimise_group(llvm::Function& group, transform::LlvmPasses& passes, bool is_tuned);

/// Inlines the widened function into its entry, and removes all else from the module.
void merge_into_entry(llvm::Function& entry, llvm::Function& group);

} // namespace headrace::cpu
