#pragma once

#include "fpga/schedule/problem.h"

#include <variant>

namespace headrace::fpga {

/// Why an II is too small.
struct Obstacle {
  enum class Kind { resource, recurrence, late_decision };

  Kind kind = Kind::recurrence;
  /// Those that share the resource; or, in order, those round the recurrence or up to the decision.
  std::vector<unsigned> operations;
  unsigned distance = 0; ///< Iterations that the recurrence spans.
};

/// Starts every operation as early as it can at one II, by raising lower bounds until all hold.
///
/// Without shared resources that finds a schedule whenever one exists. With them it is a heuristic,
/// as in Rau's "Iterative Modulo Scheduling": an operation takes the next free slot.
std::variant<Schedule, Obstacle> solve_at(const Problem& problem, unsigned ii);

/// The schedule with the least II from `target_ii` up that `solve_at` finds. There is always one.
Schedule solve(const Problem& problem, unsigned target_ii);

} // namespace headrace::fpga
