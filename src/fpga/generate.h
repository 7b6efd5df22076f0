#pragma once

#include "runtime/fpga_design.h"

namespace headrace::fpga {

/// Compiles one kernel to Verilog. A fault in its source is in the log; others are thrown.
FpgaResult generate(const FpgaRequest& request);

} // namespace headrace::fpga
