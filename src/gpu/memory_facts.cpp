#include "gpu/memory_facts.h"

#include "runtime/gpu_code.h"
#include "runtime/host_memory.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace headrace::gpu {
namespace {

/// What the kernel reads by volatile or atomic loads, and so expects someone else to change.
SmallPtrSet<const Value*, 4> watched_objects(const Function& function) {
  SmallVector<const Value*> objects;
  for (const Instruction& instruction : instructions(function))
    if (const auto* load = dyn_cast<LoadInst>(&instruction); load && !load->isSimple())
      getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, /*MaxLookup=*/0);
  return {objects.begin(), objects.end()};
}

} // namespace

void describe_buffers(const transform::WorkItem& item, const std::vector<bool>& writes,
                      bool distinct_buffers) {
  Function& function = *item.function;
  const auto watched = watched_objects(function);
  for (unsigned number = 0; number < item.own_parameters; ++number) {
    llvm::Argument& parameter = *function.getArg(number);
    if (!parameter.getType()->isPointerTy())
      continue;
    AttrBuilder facts(function.getContext());
    const unsigned space = parameter.getType()->getPointerAddressSpace();
    if (space == frontend::local_space)
      facts.addAlignmentAttr(gpu_local_alignment);
    if (space == frontend::global_space) {
      facts.addAlignmentAttr(buffer_alignment);
      if (distinct_buffers && !writes[number] && !watched.contains(&parameter))
        facts.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    }
    parameter.addAttrs(facts);
  }
}

void narrow_atomic_scopes(Function& function) {
  const auto is_local = [](const Value* operand) {
    return operand->getType() == PointerType::get(operand->getContext(), frontend::local_space);
  };
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.isAtomic())
      continue;
    const StringRef scope = any_of(instruction.operand_values(), is_local) ? "block" : "device";
    setAtomicSyncScopeID(&instruction, function.getContext().getOrInsertSyncScopeID(scope));
  }
}

} // namespace headrace::gpu
