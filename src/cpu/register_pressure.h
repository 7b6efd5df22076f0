#pragma once

#include "cpu/processor.h"
#include "transform/shapes.h"

namespace headrace::cpu {

/// The most vector registers that the values defined directly in `loop` (null for none) need at
/// once. Values from outside it are left out, since they can be operands in memory.
unsigned peak_registers(const transform::ControlTree& tree, const llvm::Loop* loop,
                        const transform::Shapes& shapes, const Processor& processor);

} // namespace headrace::cpu
