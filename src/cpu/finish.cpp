#include "cpu/finish.h"

#include "frontend/primitives.h"
#include "transform/legalise.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace headrace::cpu {
namespace {

/// A group runs on one thread, so nothing else can touch its local memory.
void unlock_local_atomics(Function& group) {
  for (Instruction& instruction : make_early_inc_range(instructions(group))) {
    auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    if (update && update->getPointerAddressSpace() == frontend::local_space)
      lowerAtomicRMWInst(update);
    else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
             exchange && exchange->getPointerAddressSpace() == frontend::local_space)
      lowerAtomicCmpXchgInst(exchange);
  }
}

/// LLVM's x86 back end makes a masked store of one known lane a scalar store, and if the value was
/// truncated, writes all of the wider one. So it is never shown such a store.
void unmask_single_stores(Function& group) {
  for (Instruction& instruction : make_early_inc_range(instructions(group))) {
    Value* value = nullptr;
    Value* address = nullptr;
    Constant* mask = nullptr;
    if (!match(&instruction, m_Intrinsic<Intrinsic::masked_store>(m_Value(value), m_Value(address),
                                                                  m_Constant(mask))))
      continue;
    const APInt lanes = possiblyDemandedEltsInMask(mask);
    if (!lanes.isPowerOf2())
      continue;
    IRBuilder<> builder(&instruction);
    Value* element = builder.CreateExtractElement(value, lanes.logBase2());
    builder.CreateAlignedStore(
        element, builder.CreateConstGEP1_32(element->getType(), address, lanes.logBase2()),
        Align(1));
    instruction.eraseFromParent();
  }
}

} // namespace

void optimise_lone_loop(Function& loop, transform::LlvmPasses& passes) {
  passes.run(loop, "simplifycfg,loop(indvars),instcombine<no-verify-fixpoint>,loop-mssa(licm),"
                   "loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,"
                   "loop(loop-unroll-full),early-cse,loop-mssa(licm),simplifycfg");
}

void optimise_group(Function& group, transform::LlvmPasses& passes, bool is_tuned) {
  transform::inline_calls(group);
  unlock_local_atomics(group);
  passes.run(group, "early-cse,adce,simplifycfg,loop-mssa(licm,loop-deletion)");
  if (is_tuned)
    passes.run(group, "jump-threading,loop(indvars,loop-deletion,loop-unroll-full),"
                      "early-cse<memssa>,instcombine<no-verify-fixpoint>,loop-mssa(licm),dse,adce");
  passes.run(group, "simplifycfg<no-keep-loops>");
  unmask_single_stores(group);
}

void merge_into_entry(Function& entry, Function& group) {
  // The body keeps its positions as they are, because the call to it has none.
  DISubprogram* source = group.getSubprogram();
  transform::inline_calls(entry);
  Module& module = *entry.getParent();
  for (Function& function : module)
    if (&function != &entry)
      function.dropAllReferences();
  for (Function& function : make_early_inc_range(module))
    if (&function != &entry && function.use_empty())
      function.eraseFromParent();
  entry.setSubprogram(source);
  for (GlobalVariable& table : make_early_inc_range(module.globals())) {
    table.removeDeadConstantUsers();
    table.setLinkage(GlobalValue::PrivateLinkage);
    if (table.use_empty())
      table.eraseFromParent();
  }
}

} // namespace headrace::cpu
