#pragma once

#include "fpga/graph/graph.h"

namespace headrace::fpga {

/// Gives each memory the ports that its busiest loop can use, and each access one of them.
///
/// An array has one port to write and a few to read, each a copy of its RAM. A streamed buffer has
/// a unit for each field that is written, and one for each load in a loop, fitted to how its
/// address moves. Segments take turns, so they share ports freely.
void assign_ports(Kernel& kernel);

} // namespace headrace::fpga
