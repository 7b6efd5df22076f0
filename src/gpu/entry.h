#pragma once

#include "runtime/gpu_code.h"
#include "transform/work_item.h"

namespace headrace::gpu {

struct Entry {
  llvm::Function* function;
  llvm::Instruction* zero; ///< GpuLaunch::zero, as 32 bits.
};

/// Moves the body of `item` to an entry of runtime/gpu_code.h, which answers its queries and places
/// its local variables. `own` are the attributes that the kernel had. It completes `code`, but for
/// the PTX.
Entry make_entry(const transform::WorkItem& item, llvm::AttributeList own,
                 const GpuRequest& request, GpuCode& code);

/// Cuts the entry's GpuLaunch off after the last field that it still reads, since every byte of
/// parameters adds to the cost of a launch.
void trim_launch(llvm::Function& entry);

} // namespace headrace::gpu
