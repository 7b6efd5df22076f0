#pragma once

#include "fpga/schedule/pipeline.h"

namespace headrace::fpga {

/// The scheduling problem of a segment, with an operation for each node.
Problem formulate(const Segment& segment, const Kernel& kernel, const Timing& timing);

} // namespace headrace::fpga
