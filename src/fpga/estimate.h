#pragma once

#include "fpga/graph/graph.h"
#include "fpga/schedule/pipeline.h"

#include <llvm/ADT/ArrayRef.h>

namespace headrace::fpga {

/// The report on a scheduled kernel: its loops with their latencies, its memories, its longest
/// path, and the area of its nodes' logic. `has_work_items` is false for a single task, whose
/// loops over the range are then left out.
FpgaReport estimate(const Kernel& kernel, llvm::ArrayRef<Pipeline> pipelines, bool has_work_items);

} // namespace headrace::fpga
