#pragma once

#include "transform/work_item.h"

namespace headrace::gpu {

/// Tells LLVM how buffers are aligned, so that it merges neighbouring accesses, and which of them
/// nothing changes, so that it keeps their values across barriers and uses the read-only cache.
void describe_buffers(const transform::WorkItem& item, const std::vector<bool>& writes,
                      bool distinct_buffers);

/// To LLVM an atomic operation or a fence concerns the host too. A work-group is enough for local
/// memory, and the device for the rest.
void narrow_atomic_scopes(llvm::Function& function);

} // namespace headrace::gpu
