#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <vector>

namespace headrace::fpga {

/// The blocks of a function, cut into the largest parts that are entered only at the top and hold
/// no loop. The body of an innermost loop is one part, whatever branches it has.
struct Segments {
  Segments(llvm::Function& function, const llvm::LoopInfo& loops);

  /// Each part's blocks, every one after its predecessors. The first part starts the function.
  std::vector<std::vector<llvm::BasicBlock*>> blocks;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> numbers;

  [[nodiscard]] bool starts_one(const llvm::BasicBlock* block) const {
    return blocks[numbers.at(block)].front() == block;
  }

  [[nodiscard]] bool is_used_elsewhere(const llvm::Instruction& value) const;

  /// For the blocks of one part that run exactly when an earlier one does, that earlier block.
  static llvm::DenseMap<const llvm::BasicBlock*, const llvm::BasicBlock*>
  twins(llvm::ArrayRef<llvm::BasicBlock*> part, const llvm::DominatorTree& dominators);
};

} // namespace headrace::fpga
