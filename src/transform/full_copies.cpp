#include "transform/full_copies.h"

using namespace llvm;

namespace headrace::transform {
namespace {

void collect_blocks(const ControlNode* node, SmallVectorImpl<const BasicBlock*>& blocks) {
  for (; node; node = node->next) {
    node->loop ? collect_blocks(node->body, blocks) : blocks.push_back(node->block);
    for (const ControlNode* branch : node->branches)
      collect_blocks(branch, blocks);
  }
}

} // namespace

bool FullCopies::claim(const ControlNode& node) {
  const auto* branch = dyn_cast<BranchInst>(node.dominator->block->getTerminator());
  if (node.dominator->loop || !branch || branch->isUnconditional() ||
      !is_bounds_test(branch->getCondition(), 0))
    return false;
  SmallVector<const BasicBlock*> blocks;
  collect_blocks(&node, blocks);
  const Loop* loop = tree_.loops().getLoopFor(node.block);
  unsigned size = 0;
  for (const BasicBlock* block : blocks)
    size += block->size();
  if (size > budget_ || (loop && is_contained(blocks, loop->getLoopLatch())))
    return false;
  budget_ -= size;
  return true;
}

/// Neighbours mostly give the same answer to a test of their ids against limits.
bool FullCopies::is_bounds_test(const Value* value, unsigned depth) const {
  if (shapes_.of(value).lane)
    return true;
  const auto& test = *cast<Instruction>(value);
  return depth < 8 && isa<ICmpInst, SelectInst, BinaryOperator>(test) &&
         test.getType()->isIntegerTy(1) &&
         all_of(test.operands(), [&](Value* each) { return is_bounds_test(each, depth + 1); });
}

} // namespace headrace::transform
