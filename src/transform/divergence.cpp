#include "transform/divergence.h"

using namespace llvm;

namespace headrace::transform {

Divergence::Divergence(const ControlTree& tree, IsUniform is_uniform, const Divergence* group)
    : tree_(&tree) {
  visit(nullptr, is_uniform, group);
}

const ControlNode* Divergence::edge_leader(const BasicBlock* from, const Loop* level,
                                           IsUniform is_uniform) const {
  const auto* branch = cast<BranchInst>(from->getTerminator());
  if (branch->isConditional() && !is_uniform(branch->getCondition()))
    return nullptr;
  const ControlNode* node = &tree_->of(from);
  for (const Loop* loop = tree_->loops().getLoopFor(from); loop != level;
       loop = loop->getParentLoop()) {
    node = &tree_->of(loop);
    if (diverges(*node))
      return nullptr;
  }
  return leaders_.at(node);
}

void Divergence::visit(const Loop* level, IsUniform is_uniform, const Divergence* group) {
  for (const ControlNode* node : tree_->level(level)) {
    const ControlNode* leader = node;
    if (node->loop) {
      leader = leaders_.at(node->dominator); // Its preheader.
    } else if (node->dominator) {
      const auto from = [&](const BasicBlock* block) {
        return edge_leader(block, level, is_uniform);
      };
      const auto edges = map_range(predecessors(node->block), from);
      const ControlNode* common = all_equal(edges) ? *edges.begin() : nullptr;
      if (!common)
        joins_.insert(node->block);
      if (node->rejoins())
        leader = leaders_.at(node->dominator);
      else if (common && !(group && node->sequence_spans && group->has_own_mask(*node)))
        leader = common;
    }
    leaders_[node] = leader;
    if (!node->loop)
      continue;

    visit(node->loop, is_uniform, group);
    SmallVector<BasicBlock*> exiting;
    node->loop->getExitingBlocks(exiting);
    const bool together = all_of(exiting, [&](const BasicBlock* block) {
      return edge_leader(block, node->loop, is_uniform) == node->body;
    });
    if (!together || (group && node->body->sequence_spans && group->diverges(*node)))
      loops_.insert(node);
  }
}

} // namespace headrace::transform
