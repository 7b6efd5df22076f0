#pragma once

#include "fpga/schedule/pipeline.h"
#include "fpga/schedule/solver.h"

namespace headrace::fpga {

/// Puts what holds a loop's II up in the terms of its source, and says what to change.
FpgaLimit explain(const Obstacle& obstacle, const Problem& problem, const Segment& loop,
                  const Kernel& kernel, const Timing& timing);

} // namespace headrace::fpga
