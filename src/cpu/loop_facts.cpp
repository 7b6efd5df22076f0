#include "cpu/loop_facts.h"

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

} // namespace

LoopFacts find_loop_facts(Function& function, transform::LlvmPasses& passes) {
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
  });
  return facts;
}

} // namespace headrace::cpu
