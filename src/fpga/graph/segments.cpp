#include "fpga/graph/segments.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace headrace::fpga {

Segments::Segments(Function& function, const LoopInfo& loops) {
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    const auto continues = [&](const BasicBlock* from) {
      return numbers.contains(from) && loops.getLoopFor(from) == loops.getLoopFor(block) &&
             numbers.at(from) == numbers.lookup(*pred_begin(block));
    };
    if (pred_empty(block) || !all_of(predecessors(block), continues)) {
      numbers[block] = blocks.size();
      blocks.push_back({block});
    } else {
      const unsigned number = numbers.at(*pred_begin(block));
      numbers[block] = number;
      blocks[number].push_back(block);
    }
  }
}

bool Segments::is_used_elsewhere(const Instruction& value) const {
  return any_of(value.uses(), [&](const Use& use) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    const BasicBlock* place =
        phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
    return numbers.lookup(place) != numbers.at(value.getParent());
  });
}

DenseMap<const BasicBlock*, const BasicBlock*> Segments::twins(ArrayRef<BasicBlock*> part,
                                                               const DominatorTree& dominators) {
  // The function's own post-dominators would count a block that a later iteration reaches.
  const unsigned outside = part.size();
  DenseMap<const BasicBlock*, unsigned> later_places;
  std::vector<unsigned> rejoins(part.size());
  DenseMap<const BasicBlock*, const BasicBlock*> found;
  for (unsigned place = part.size(); place-- > 0;) {
    std::optional<unsigned> meeting;
    for (const BasicBlock* next : successors(part[place])) {
      unsigned own = later_places.lookup_or(next, outside);
      for (meeting = meeting.value_or(own); own != *meeting;) {
        unsigned& behind = own < *meeting ? own : *meeting;
        behind = rejoins[behind];
      }
    }
    rejoins[place] = meeting.value_or(outside);
    later_places[part[place]] = place;
    if (rejoins[place] != outside && dominators.dominates(part[place], part[rejoins[place]]))
      found[part[rejoins[place]]] = part[place];
  }
  return found;
}

} // namespace headrace::fpga
