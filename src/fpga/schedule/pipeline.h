#pragma once

#include "fpga/graph/graph.h"
#include "fpga/schedule/part.h"

namespace headrace::fpga {

struct Timing {
  const Part& part;
  Picoseconds period = 0;
  bool relaxes_ii = true; ///< If not, a loop's stages grow until it reaches its target II.
};

/// The schedule of a segment, whose operations are its nodes.
struct Pipeline {
  Schedule schedule;
  Picoseconds longest_path = 0;
};

/// Schedules every segment, with forwarding where that lowers an II, and reports on each loop.
/// Ports must have been assigned.
std::vector<Pipeline> schedule_kernel(Kernel& kernel, const Timing& timing);

/// Cycles from the stage of a load to that of its word.
unsigned load_latency(const Access& access, const Kernel& kernel);

} // namespace headrace::fpga
