#include "transform/sink_loads.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace headrace::transform {
namespace {

void bring_along(Value* operand, Instruction& user, const BasicBlock& block) {
  auto* step = dyn_cast<Instruction>(operand);
  if (!step || step->getParent() != &block || !step->hasOneUse() ||
      !isa<GetElementPtrInst, BinaryOperator, CastInst>(step))
    return;
  step->moveBefore(user.getIterator());
  for (Value* own : step->operand_values())
    bring_along(own, *step, block);
}

void sink_loads(BasicBlock& block) {
  // The loads since the last write that nothing has used yet.
  SmallPtrSet<Value*, 16> pending;
  for (Instruction& instruction : make_early_inc_range(block)) {
    for (Value* operand : instruction.operand_values()) {
      if (!pending.erase(operand))
        continue;
      auto& load = *cast<LoadInst>(operand);
      load.moveBefore(instruction.getIterator());
      bring_along(load.getPointerOperand(), load, block);
    }
    if (instruction.mayWriteToMemory())
      pending.clear();
    else if (isa<LoadInst>(instruction))
      pending.insert(&instruction);
  }
}

} // namespace

void sink_loads(Function& function) {
  for (BasicBlock& block : function)
    sink_loads(block);
}

} // namespace headrace::transform
