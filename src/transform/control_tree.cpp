#include "transform/control_tree.h"

#include "transform/work_item.h"

#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;

namespace headrace::transform {
namespace {

using Successors = std::vector<SmallVector<unsigned, 2>>;

/// The graph is acyclic and numbered so that edges go up, which lets one sweep do.
std::vector<unsigned> immediate_dominators(const Successors& successors) {
  constexpr unsigned none = ~0U;
  std::vector<unsigned> dominator(successors.size() + 1, none);
  for (unsigned node = 0; node < successors.size(); ++node) {
    for (const unsigned successor : successors[node]) {
      unsigned mine = node;
      unsigned theirs = dominator[successor] == none ? node : dominator[successor];
      while (mine != theirs)
        mine > theirs ? mine = dominator[mine] : theirs = dominator[theirs];
      dominator[successor] = mine;
    }
  }
  return dominator;
}

std::vector<unsigned> immediate_post_dominators(const Successors& successors) {
  std::vector<unsigned> post_dominator(successors.size());
  for (unsigned node = successors.size(); node-- > 0;) {
    unsigned mine = successors[node].front();
    for (unsigned theirs : successors[node])
      while (mine != theirs)
        mine < theirs ? mine = post_dominator[mine] : theirs = post_dominator[theirs];
    post_dominator[node] = mine;
  }
  return post_dominator;
}

/// Edges that leave the level or return to its start lead to one sink, numbered after the nodes.
Successors successors_within(ArrayRef<ControlNode*> nodes) {
  const unsigned sink = nodes.size();
  DenseMap<const BasicBlock*, unsigned> numbers;
  for (const auto [number, node] : enumerate(nodes))
    if (number != 0)
      numbers[node->block] = number;

  Successors result(nodes.size());
  for (const auto [number, node] : enumerate(nodes)) {
    SmallVector<BasicBlock*> targets;
    if (node->loop)
      node->loop->getUniqueExitBlocks(targets);
    else
      append_range(targets, successors(node->block));
    for (const BasicBlock* target : targets)
      result[number].push_back(numbers.lookup_or(target, sink));
    if (targets.empty())
      result[number].push_back(sink);
  }
  return result;
}

} // namespace

ControlTree::ControlTree(Function& function) : dominators_(function), loop_info_(dominators_) {
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    Loop* loop = loop_info_.getLoopFor(block);
    ControlNode* node = blocks_[block] = &storage_.emplace_back(ControlNode{.block = block});
    levels_[loop].push_back(node);
    if (loop && loop->getHeader() == block) {
      loops_[loop] =
          &storage_.emplace_back(ControlNode{.block = block, .loop = loop, .body = node});
      levels_[loop->getParentLoop()].push_back(loops_[loop]);
    }
  }
  link(nullptr);
}

void ControlTree::link(const Loop* loop) {
  const std::vector<ControlNode*>& nodes = levels_.at(loop);
  const Successors successors = successors_within(nodes);
  const std::vector<unsigned> dominator = immediate_dominators(successors);
  const std::vector<unsigned> post_dominator = immediate_post_dominators(successors);

  for (const auto [number, node] : enumerate(nodes)) {
    order_.push_back(node);
    if (node->loop)
      link(node->loop);
    node->spans = node->loop ? node->body->sequence_spans : any_of(*node->block, is_barrier);
    if (number == 0)
      continue;
    node->dominator = nodes[dominator[number]];
    if (post_dominator[dominator[number]] == number)
      node->dominator->next = node;
    else
      node->dominator->branches.push_back(node);
  }

  if (loop && any_of(nodes, [](const ControlNode* node) { return node->spans; }))
    nodes.back()->spans = true;
  for (ControlNode* node : reverse(nodes)) {
    node->spans |= any_of(node->branches, [](ControlNode* each) { return each->sequence_spans; });
    node->sequence_spans = node->spans || (node->next && node->next->sequence_spans);
  }
}

} // namespace headrace::transform
