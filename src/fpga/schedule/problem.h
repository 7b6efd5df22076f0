#pragma once

#include <optional>
#include <vector>

namespace headrace::fpga {

using Picoseconds = int;

/// A modulo scheduling problem with operator chaining. It knows nothing of kernels.
struct Problem {
  struct Operation {
    Picoseconds delay = 0; ///< From its inputs to its result, or to the end of the stage.
    unsigned latency = 0;
    /// If its result comes from a register, how far into the stage it is there.
    std::optional<Picoseconds> output_delay;
    /// Serves one operation in a cycle, counting those of all iterations.
    std::optional<unsigned> resource;
    bool decides_repeat = false; ///< If so, it must be done before the next iteration starts.
  };

  /// `to` starts at least `latency` stages after the `from` of `distance` iterations before.
  struct Edge {
    unsigned from = 0;
    unsigned to = 0;
    unsigned latency = 0;
    unsigned distance = 0;
    bool carries_data = false; ///< If so, `to` also waits for the result within a stage.
  };

  std::vector<Operation> operations;
  std::vector<Edge> edges; ///< Those that carry data lead to a later operation.
  Picoseconds budget = 0;  ///< For the logic of a stage. A slower operation gets a stage alone.
  bool repeats = false;
};

struct Schedule {
  unsigned ii = 1; ///< Cycles from one iteration to the next. The depth, if there is just one.
  unsigned depth = 1;
  std::vector<unsigned> stages;
};

} // namespace headrace::fpga
