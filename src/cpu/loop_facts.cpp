#include "cpu/loop_facts.h"

#include "transform/buffer_alias.h"

#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace headrace::cpu {
namespace {

std::optional<std::int64_t> step_of(Value* address, const Loop& loop, ScalarEvolution& evolution) {
  auto* sum = dyn_cast<GetElementPtrInst>(address);
  if (loop.isLoopInvariant(address))
    return 0;
  if (!sum || sum->getNumIndices() != 1)
    return std::nullopt;
  if (sum->hasAllConstantIndices())
    return step_of(sum->getPointerOperand(), loop, evolution);
  const auto* index = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(sum->getOperand(1)));
  if (!index || index->getLoop() != &loop || !loop.isLoopInvariant(sum->getPointerOperand()))
    return std::nullopt;
  const auto* step = dyn_cast<SCEVConstant>(index->getStepRecurrence(evolution));
  if (!step)
    return std::nullopt;
  return step->getAPInt().getSExtValue() *
         sum->getDataLayout().getTypeAllocSize(sum->getSourceElementType());
}

bool is_parallel(Loop& loop, const LoopFacts& facts, ScalarEvolution& evolution,
                 const transform::MemoryTarget& memory) {
  if (!loop.isInnermost() || !loop.getExitingBlock())
    return false;
  for (PHINode& phi : loop.getHeader()->phis()) {
    RecurrenceDescriptor reduction;
    // Reordering a floating-point sum would change its bits.
    if (!phi.getType()->isIntOrPtrTy() ||
        !(isa<SCEVAddRecExpr>(evolution.getSCEV(&phi)) ||
          RecurrenceDescriptor::isReductionPHI(&phi, &loop, reduction)))
      return false;
  }
  SmallVector<const Instruction*> accesses;
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block)
      if (instruction.mayReadOrWriteMemory())
        accesses.push_back(&instruction);
  const auto is_regular = [&](const Instruction* access) {
    const bool is_conditional =
        access->getParent() != loop.getHeader() && access->getParent() != loop.getLoopLatch();
    const std::int64_t step = facts.steps.lookup_or(access, 1);
    return step == 0 || (facts.walks_a_row(*access) && (!is_conditional || memory.masks(step)));
  };
  const auto is_independent = [&](const Instruction* store) {
    const Value* own = getLoadStorePointerOperand(store);
    return !isa<StoreInst>(store) || all_of(accesses, [&](const Instruction* other) {
      const Value* theirs = getLoadStorePointerOperand(other);
      return own == theirs || transform::are_apart(own, theirs);
    });
  };
  return all_of(accesses, is_regular) && all_of(accesses, is_independent);
}

} // namespace

bool LoopFacts::walks_a_row(const Instruction& instruction) const {
  const auto step = steps.find(&instruction);
  return step != steps.end() &&
         step->second == static_cast<std::int64_t>(instruction.getDataLayout().getTypeStoreSize(
                             getLoadStoreType(&instruction)));
}

LoopFacts find_loop_facts(Function& function, transform::LlvmPasses& passes,
                          const transform::MemoryTarget& memory) {
  LoopFacts facts;
  passes.analyse([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (const Loop* loop : loops.getLoopsInPreorder())
      if (const unsigned trips = evolution.getSmallConstantTripCount(loop))
        facts.trips[loop->getHeader()] = trips;
    for (Instruction& instruction : instructions(function)) {
      const Loop* loop = loops.getLoopFor(instruction.getParent());
      Value* address = getLoadStorePointerOperand(&instruction);
      if (const auto step = loop && address ? step_of(address, *loop, evolution) : std::nullopt)
        facts.steps[&instruction] = *step;
    }
    for (Loop* loop : loops.getLoopsInPreorder())
      if (is_parallel(*loop, facts, evolution, memory))
        facts.parallel.insert(loop->getHeader());
  });
  return facts;
}

} // namespace headrace::cpu
