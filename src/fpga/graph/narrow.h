#pragma once

#include "fpga/graph/graph.h"

namespace headrace::fpga {

/// Removes the bits, operations and variables that no access or branch depends on.
///
/// The builder narrows a node by what comes into it. This narrows it by what is asked of it, round
/// loops and across segments: a 64-bit index into an array of 256 words keeps 8 bits.
void narrow(Kernel& kernel);

} // namespace headrace::fpga
