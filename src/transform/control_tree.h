#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <deque>
#include <vector>

namespace headrace::transform {

/// A block, or a whole loop as the code around it sees it.
struct ControlNode {
  llvm::BasicBlock* block = nullptr; ///< For a loop, its header.
  llvm::Loop* loop = nullptr;        ///< Null for a block.
  ControlNode* body = nullptr;       ///< For a loop, the node of its header.

  /// The immediate dominator among the nodes of the same loop; null for the first of them.
  ControlNode* dominator = nullptr;
  /// The nodes that this one dominates immediately and that a work-item may miss, in an order in
  /// which every edge goes forward.
  llvm::SmallVector<ControlNode*, 2> branches;
  /// The node where all work-items that came here meet again, if this node dominates it.
  ControlNode* next = nullptr;

  /// Whether it, its body or its branches hold a barrier, or the latch of a loop with one.
  bool spans = false;
  /// Whether it spans, or a node that follows it through `next` does.
  bool sequence_spans = false;

  [[nodiscard]] bool rejoins() const { return dominator && dominator->next == this; }
};

/// Structured control flow for any reducible function, with no block duplicated. Running each node,
/// then its branches, then its `next`, runs every block after all of its predecessors.
///
/// Loops must be in simplified and LCSSA form, and there may be no switch or unreachable block.
class ControlTree {
public:
  explicit ControlTree(llvm::Function& function);

  [[nodiscard]] const ControlNode& root() const { return *order_.front(); }

  /// Every node in running order. The nodes inside a loop come straight after the loop's own.
  [[nodiscard]] llvm::ArrayRef<ControlNode*> nodes() const { return order_; }
  /// The nodes directly inside `loop`, or inside no loop for null, in running order.
  [[nodiscard]] llvm::ArrayRef<ControlNode*> level(const llvm::Loop* loop) const {
    return levels_.at(loop);
  }

  [[nodiscard]] const ControlNode& of(const llvm::BasicBlock* block) const {
    return *blocks_.at(block);
  }
  [[nodiscard]] const ControlNode& of(const llvm::Loop* loop) const { return *loops_.at(loop); }
  [[nodiscard]] const llvm::LoopInfo& loops() const { return loop_info_; }

private:
  void link(const llvm::Loop* loop);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loop_info_;
  std::deque<ControlNode> storage_;
  std::vector<ControlNode*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, ControlNode*> blocks_;
  llvm::DenseMap<const llvm::Loop*, ControlNode*> loops_;
  llvm::DenseMap<const llvm::Loop*, std::vector<ControlNode*>> levels_;
};

} // namespace headrace::transform
