#pragma once

#include "transform/llvm_passes.h"
#include "transform/memory.h"

#include <llvm/ADT/DenseSet.h>

namespace headrace::cpu {

/// What scalar evolution knows about the loops of a work-item that is prepared for widening.
struct LoopFacts {
  /// Iterations of each loop, by its header, where they are known.
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> trips;
  /// The bytes by which a load or store moves in each iteration of its loop, if that is constant.
  llvm::DenseMap<const llvm::Instruction*, std::int64_t> steps;
  /// The headers of the loops whose iterations look independent enough to share a vector.
  llvm::DenseSet<const llvm::BasicBlock*> parallel;

  /// Whether an access moves on to the next element in each iteration.
  [[nodiscard]] bool walks_a_row(const llvm::Instruction& instruction) const;
};

LoopFacts find_loop_facts(llvm::Function& function, transform::LlvmPasses& passes,
                          const transform::MemoryTarget& memory);

} // namespace headrace::cpu
