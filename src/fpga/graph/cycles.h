#pragma once

#include "fpga/graph/graph.h"

namespace headrace::fpga {

/// For each node, a number that it shares with just those that are on a recurrence with it: through
/// a variable, through the order of accesses, or through the decision to repeat.
std::vector<NodeId> find_cycles(const Segment& segment);

} // namespace headrace::fpga
