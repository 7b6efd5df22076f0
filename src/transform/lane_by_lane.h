#pragma once

#include "transform/wide_builder.h"

namespace headrace::transform {

/// Runs an atomic operation or a call for each lane that runs, in order. Updates of one address
/// are combined into one where that gives the same results.
Parts run_lane_by_lane(WideBuilder& builder, const llvm::Instruction& instruction,
                       const Mask& mask);

/// Runs any instruction for each lane of one part, in a loop. Null if its result has no use.
llvm::Value* run_part_lane_by_lane(WideBuilder& builder, const llvm::Instruction& instruction,
                                   llvm::Value* mask, unsigned part);

} // namespace headrace::transform
