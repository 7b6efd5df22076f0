#pragma once

#include "fpga/graph/graph.h"

namespace headrace::fpga {

/// Regroups each chain of integer adds, ands, ors or xors as a tree that takes its latest input
/// last. A value that goes round the loop counts as late, so `sum += a + b + c` carries one add.
void balance_chains(Segment& segment);

} // namespace headrace::fpga
