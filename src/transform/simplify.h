#pragma once

#include "transform/llvm_passes.h"
#include "transform/summary.h"
#include "transform/work_item.h"

namespace headrace::transform {

/// The steps that come before anything is known about a launch.
Summary tidy_kernel(llvm::Function& kernel, LlvmPasses& passes);

/// Optimises the code of one work-item, and leaves it with scalars only and with simple loops.
void optimise_work_item(llvm::Function& function, LlvmPasses& passes, bool is_tuned);

/// Brings an optimised work-item into the form that `ControlTree`, `Shapes` and `widen` take.
void prepare_for_widening(llvm::Function& function, LlvmPasses& passes, bool small_buffers);

} // namespace headrace::transform
