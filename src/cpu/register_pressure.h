#pragma once

#include "cpu/processor.h"
#include "transform/shapes.h"

namespace headrace::cpu {

/// The most vector registers that the values defined directly in `loop` (null for none) need at
/// once. Values from outside it are left out, since they can be operands in memory.
unsigned peak_registers(const transform::ControlTree& tree, const llvm::Loop* loop,
                        const transform::Shapes& shapes, const Processor& processor);

/// The scalars that widened code broadcasts before a loop and uses in it. Spilling one costs no
/// more than the load that made it, and a narrower tile would have as many.
unsigned count_invariant_vectors(llvm::Function& wide);

} // namespace headrace::cpu
