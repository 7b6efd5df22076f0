#pragma once

#include "fpga/graph/graph.h"
#include "fpga/schedule/pipeline.h"

#include <llvm/ADT/ArrayRef.h>

namespace headrace::fpga {

/// The report on a scheduled kernel: its loops with their latencies, its memories, its longest
/// path, and the area of its nodes' logic.
FpgaReport estimate(const Kernel& kernel, llvm::ArrayRef<Pipeline> pipelines);

} // namespace headrace::fpga
