#pragma once

#include "runtime/fpga_design.h"

namespace headrace::cli {

/// Has Yosys map a design to a 7-series part and time its logic, without routing.
/// Throws InputError if Yosys is missing, and InternalError if it fails or cannot time a cell.
FpgaSynthesis synthesise(const FpgaDesign& design);

} // namespace headrace::cli
