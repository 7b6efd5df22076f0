#pragma once

#include "cpu/loop_facts.h"
#include "cpu/processor.h"
#include "transform/shapes.h"

namespace headrace::cpu {

/// A loop that is not simply run by all lanes in step.
struct LoopForm {
  const llvm::BasicBlock* header = nullptr;
  /// If not 0, iterations are taken this many at once, so that each lane's elements are one load.
  /// If 0, each work-item runs the loop alone, and may use the vectors for its iterations.
  unsigned unroll = 0;
};

struct Estimate {
  double cycles = 0; ///< For one tile.
  std::vector<LoopForm> loops;
};

/// A rough model of an out-of-order core: code takes as long as its issue slots, its longest
/// recurrence or its critical path, whichever is most. It serves only to rank tilings.
struct CostModel {
  const transform::ControlTree& tree;
  const LoopFacts& loop_facts;
  const Processor& processor;
  /// The shapes at width 1, if loops may change their form.
  const transform::Shapes* scalar = nullptr;

  [[nodiscard]] Estimate estimate(const transform::Shapes& shapes, bool is_one_tile) const;
};

} // namespace headrace::cpu
