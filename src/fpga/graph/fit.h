#pragma once

#include "fpga/graph/graph.h"
#include "fpga/schedule/part.h"

namespace headrace::fpga {

/// Cuts each operation that the part has no cell for, or that is slower than the clock, into
/// pieces that the scheduler can put in different stages. A multiplication becomes products that
/// each fit a DSP, or shifts and adds if a constant has few digits.
void fit_operations(Segment& segment, const Part& part, Picoseconds period);

} // namespace headrace::fpga
