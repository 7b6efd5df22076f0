#pragma once

#include "fpga/schedule/problem.h"

namespace headrace::fpga {

/// Returns the longest path of logic in any stage. Throws InternalError if the schedule breaks a
/// rule of its problem. It shares no code with the solver.
Picoseconds check_schedule(const Problem& problem, const Schedule& schedule);

} // namespace headrace::fpga
