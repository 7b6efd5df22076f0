#pragma once

#include "fpga/graph/graph.h"
#include "fpga/schedule/pipeline.h"

#include <llvm/ADT/ArrayRef.h>

namespace headrace::fpga {

/// Writes the Verilog of a scheduled kernel into `design`: its top module, its files and its
/// pipes. Adds the area of all but the nodes' logic to the report.
void write_verilog(Kernel& kernel, llvm::ArrayRef<Pipeline> pipelines, FpgaDesign& design);

} // namespace headrace::fpga
