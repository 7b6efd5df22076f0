#pragma once

#include "transform/memory.h"

namespace llvm {
class TargetMachine;
}

namespace headrace::cpu {

/// What the choice of a tile depends on.
struct Processor {
  unsigned vector_bits = 128;
  unsigned vector_registers = 16;
  bool has_mask_registers = false;
  transform::MemoryTarget memory;
};

bool has_fused_multiply_add(const llvm::TargetMachine& machine);

/// Makes a kernel from the front end one for `machine`.
Processor retarget(llvm::Function& kernel, const llvm::TargetMachine& machine);

} // namespace headrace::cpu
