#include "cpu/register_pressure.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::cpu {
namespace {

unsigned registers_of(const Instruction& value, const Shapes& shapes, const Processor& processor) {
  const Shape shape = shapes.of(&value);
  const unsigned copies = shape.part ? 1 : shapes.tiling().parts;
  Type* type = value.getType();
  if (shape.lane)
    return type->isFloatingPointTy() && !isa<LoadInst>(value) ? copies : 0;
  if (!type->isSized() || type->isPointerTy() ||
      (type->isIntegerTy(1) && processor.has_mask_registers))
    return 0;
  return copies *
         divideCeil(type->getScalarSizeInBits() * shapes.tiling().lanes, processor.vector_bits);
}

} // namespace

unsigned peak_registers(const ControlTree& tree, const Loop* loop, const Shapes& shapes,
                        const Processor& processor) {
  // Walking backwards, a value is live from its last use to its definition.
  SmallPtrSet<const Instruction*, 32> live;
  unsigned now = 0;
  unsigned peak = 0;
  const auto use = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction && tree.loops().getLoopFor(instruction->getParent()) == loop &&
        live.insert(instruction).second)
      now += registers_of(*instruction, shapes, processor);
  };
  if (loop)
    for (const PHINode& phi : loop->getHeader()->phis())
      use(phi.getIncomingValueForBlock(loop->getLoopLatch()));

  for (const ControlNode* node : reverse(tree.level(loop))) {
    if (node->loop)
      continue;
    for (const Instruction& instruction : reverse(*node->block)) {
      peak = std::max(peak, now);
      if (live.erase(&instruction))
        now -= registers_of(instruction, shapes, processor);
      if (!isa<PHINode>(instruction) || node->dominator)
        for_each(instruction.operand_values(), use);
    }
  }
  return peak;
}

unsigned count_invariant_vectors(Function& wide) {
  const DominatorTree dominators(wide);
  const LoopInfo loops(dominators);
  return count_if(instructions(wide), [&](const Instruction& value) {
    const unsigned depth = loops.getLoopDepth(value.getParent());
    const auto is_deeper = [&](const User* user) {
      return loops.getLoopDepth(cast<Instruction>(user)->getParent()) > depth;
    };
    return isa<ShuffleVectorInst>(value) && getSplatValue(&value) &&
           any_of(value.users(), is_deeper);
  });
}

} // namespace headrace::cpu
