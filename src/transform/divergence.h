#pragma once

#include "transform/control_tree.h"

#include <llvm/ADT/DenseSet.h>

namespace headrace::transform {

/// Where work-items that started together are apart, given which branches they all take alike.
///
/// Each node has a leader: the nearest node above it that the same work-items reach, whenever any
/// reach this one. Only a node that leads itself needs a mask of its own.
class Divergence {
public:
  using IsUniform = llvm::function_ref<bool(const llvm::Value* condition)>;

  /// `group`, if given, is the divergence of a whole group where this is that of one tile. A node
  /// that spans a barrier must keep a mask if the group, and not only a tile, can be apart there.
  Divergence(const ControlTree& tree, IsUniform is_uniform, const Divergence* group = nullptr);

  [[nodiscard]] bool has_own_mask(const ControlNode& node) const {
    return leaders_.at(&node) == &node;
  }
  /// Whether work-items can leave the loop in different iterations or by different exits.
  [[nodiscard]] bool diverges(const ControlNode& loop) const { return loops_.contains(&loop); }
  /// Whether work-items can arrive by different edges, so that a phi mixes its inputs.
  [[nodiscard]] bool blends(const llvm::BasicBlock* block) const { return joins_.contains(block); }

private:
  void visit(const llvm::Loop* level, IsUniform is_uniform, const Divergence* group);
  /// The leader in `level` whose work-items all leave `from` by the same edge, or else null.
  const ControlNode* edge_leader(const llvm::BasicBlock* from, const llvm::Loop* level,
                                 IsUniform is_uniform) const;

  const ControlTree* tree_;
  llvm::DenseMap<const ControlNode*, const ControlNode*> leaders_;
  llvm::DenseSet<const ControlNode*> loops_;
  llvm::DenseSet<const llvm::BasicBlock*> joins_;
};

} // namespace headrace::transform
