#pragma once

#include "transform/llvm_passes.h"
#include "transform/work_item.h"

namespace headrace::fpga {

struct RangeOptions {

  std::array<std::optional<std::uint64_t>, 3> local_size;
  std::uint64_t max_group_size = 1; ///< How many copies of a value that crosses a barrier to keep.
};

/// Makes the function of one work-item run the whole range, and returns it.
///
/// A kernel with no barrier and no local memory gets one loop for each dimension, so its pipeline
/// runs on from group to group. Otherwise there are loops over the groups, and inside them loops
/// over the work-items of each region between barriers. Only the kernel's own parameters and its
/// local variables are still used afterwards: the sizes come from calls of primitives.
llvm::Function& run_whole_range(const transform::WorkItem& item, const RangeOptions& options,
                                transform::LlvmPasses& passes);

} // namespace headrace::fpga
