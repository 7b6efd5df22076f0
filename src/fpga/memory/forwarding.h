#pragma once

#include "fpga/graph/graph.h"

namespace headrace::fpga {

/// Lets the loads of a loop run `depth` more iterations ahead of the store that they depend on.
///
/// The last `depth` words that were stored stay in variables with their addresses, and a load takes
/// the newest that matches in place of what it read. It applies to each memory that the loop
/// stores whole words to in just one place. Returns whether there was one.
bool forward_stores(Segment& loop, Kernel& kernel, unsigned depth);

} // namespace headrace::fpga
