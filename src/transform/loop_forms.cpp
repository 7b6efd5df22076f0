#include "transform/loop_forms.h"

#include "transform/work_item.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace headrace::transform {
namespace {

constexpr std::uint64_t most_unrolled_instructions = 2500;
/// A larger array would not stay in registers, and is as fast in interleaved memory.
constexpr std::uint64_t largest_register_array = 32 * sizeof(float);

bool any_instruction(const Loop& loop, function_ref<bool(const Instruction&)> holds) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, holds); });
}

bool indexes_array(const Instruction& instruction, std::uint64_t most_bytes) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  const auto* array = address ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
  return array && address->stripInBoundsConstantOffsets() != array &&
         *array->getAllocationSize(array->getDataLayout()) <= most_bytes;
}

bool indexes_small_array(const Instruction& instruction) {
  return indexes_array(instruction, largest_register_array);
}

/// Instructions once the loop and all in it are unrolled, or none if a count is unknown.
std::optional<std::uint64_t> unrolled_size(const Loop& loop, const LoopInfo& loops,
                                           ScalarEvolution& evolution) {
  std::uint64_t size = 0;
  for (const BasicBlock* block : loop.blocks())
    size += loops.getLoopFor(block) == &loop ? block->size() : 0;
  for (const Loop* inner : loop) {
    const auto own = unrolled_size(*inner, loops, evolution);
    if (!own)
      return std::nullopt;
    size += *own;
  }
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  return trips == 0 ? std::nullopt : std::optional(SaturatingMultiply<std::uint64_t>(size, trips));
}

void replace_unroll_hint(Loop& loop, StringRef hint) {
  LLVMContext& context = loop.getHeader()->getContext();
  loop.setLoopID(
      makePostTransformationMetadata(context, loop.getLoopID(), {"llvm.loop.unroll."},
                                     {MDNode::get(context, MDString::get(context, hint))}));
}

} // namespace

void ask_for_full_unrolling(Function& function, LlvmPasses& passes, UnrollLimits limits) {
  const auto gains = [&](const Instruction& each) {
    return indexes_array(each, limits.array_bytes);
  };
  passes.analyse([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop* loop : loops.getLoopsInPreorder()) {
      const auto size = unrolled_size(*loop, loops, evolution);
      const std::uint64_t limit =
          any_instruction(*loop, gains) ? limits.instructions_with_array : limits.instructions;
      if (size && *size <= limit && hasUnrollTransformation(loop) == TM_Unspecified)
        replace_unroll_hint(*loop, "llvm.loop.unroll.full");
    }
  });
}

void advise_unrolling(Function& function, LlvmPasses& passes) {
  passes.analyse([&](FunctionAnalysisManager& analyses) {
    const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop* loop : loops.getLoopsInPreorder()) {
      const auto size = unrolled_size(*loop, loops, evolution);
      const bool is_huge = !size || *size > most_unrolled_instructions;
      const bool is_asked_for = hasUnrollTransformation(loop) == TM_ForcedByUser;
      // A hint is meant for one thread of a GPU, and a tile's code is many times as long.
      if ((is_asked_for && size && is_huge) || any_instruction(*loop, is_barrier))
        replace_unroll_hint(*loop, "llvm.loop.unroll.disable");
      else if (!is_huge && any_instruction(*loop, indexes_small_array))
        replace_unroll_hint(*loop, "llvm.loop.unroll.full");
    }
  });
}

bool unroll_loop(BasicBlock& header, unsigned count, LlvmPasses& passes) {
  LoopUnrollResult result = LoopUnrollResult::Unmodified;
  Function& function = *header.getParent();
  passes.analyse([&](FunctionAnalysisManager& analyses) {
    LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    const UnrollLoopOptions options{.Count = count,
                                    .Force = false,
                                    .Runtime = true,
                                    .AllowExpensiveTripCount = true,
                                    .UnrollRemainder = false,
                                    .ForgetAllSCEV = false,
                                    .SCEVExpansionBudget = 16};
    result = UnrollLoop(loops.getLoopFor(&header), options, &loops,
                        &analyses.getResult<ScalarEvolutionAnalysis>(function),
                        &analyses.getResult<DominatorTreeAnalysis>(function),
                        &analyses.getResult<AssumptionAnalysis>(function),
                        &analyses.getResult<TargetIRAnalysis>(function),
                        &analyses.getResult<OptimizationRemarkEmitterAnalysis>(function),
                        /*PreserveLCSSA=*/true);
  });
  return result != LoopUnrollResult::Unmodified;
}

Function* outline_loop(BasicBlock& header) {
  Function& function = *header.getParent();
  DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  CodeExtractor extractor(loops.getLoopFor(&header)->getBlocks(), &dominators);
  return extractor.extractCodeRegion(CodeExtractorAnalysisCache(function));
}

} // namespace headrace::transform
