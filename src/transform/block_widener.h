#pragma once

#include "transform/memory.h"

namespace headrace::transform {

/// Widens the instructions of blocks, apart from phis, barriers and branches.
class BlockWidener {
public:
  BlockWidener(WideBuilder& builder, const MemoryTarget& target)
      : builder_(builder), target_(target), likely_(builder.shapes) {}

  /// Instructions must come in the order of their block.
  void widen(const llvm::Instruction& instruction, const Mask& mask);

  /// Whether the block may run with no lane running, and is too short to be worth a branch.
  [[nodiscard]] bool runs_without_guard(const llvm::BasicBlock& block) const;

private:
  using Accesses = llvm::DenseMap<const llvm::Instruction*, llvm::SmallVector<Access, 1>>;

  WideBuilder& builder_;
  const MemoryTarget& target_;
  LikelyShapes likely_;
  const llvm::BasicBlock* block_ = nullptr;
  Accesses accesses_; ///< Of `block_`, by their place.
};

} // namespace headrace::transform
