#include "fpga/prepare/unroll.h"

#include "fpga/prepare/loop_hints.h"
#include "transform/loop_forms.h"
#include "transform/work_item.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

// Weights are about a tenth of a float add's area each.
constexpr std::uint64_t most_weight_unasked = 400;
constexpr std::uint64_t most_weight_asked = 60000;
constexpr unsigned most_trips_unasked = 16;
constexpr std::uint64_t largest_register_array = 32 * sizeof(float);

std::uint64_t weight_of(const Instruction& instruction) {
  constexpr std::uint64_t divider = 60;
  const bool is_float = instruction.getType()->isFloatingPointTy();
  const std::uint64_t scale = instruction.getType()->getScalarSizeInBits() > 32 && is_float ? 4 : 1;
  if (const Value* address = getLoadStorePointerOperand(&instruction)) {
    const unsigned space = address->getType()->getPointerAddressSpace();
    return space == frontend::global_space || space == frontend::constant_space ? 20 : 2;
  }
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv)
    return divider * scale;
  if (is_float && isa<BinaryOperator, CallInst, CastInst>(instruction))
    return 10 * scale;
  return isa<PHINode, CastInst, BranchInst, GetElementPtrInst>(instruction) ? 0 : 1;
}

bool indexes_small_array(const Instruction& instruction) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  const auto* array = address ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
  return array && *array->getAllocationSize(array->getDataLayout()) <= largest_register_array;
}

struct Body {
  std::uint64_t weight = 1;
  bool has_barrier = false;
  bool indexes_small_array = false;
};

Body body_of(const Loop& loop) {
  Body body;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      body.weight += weight_of(instruction);
      body.has_barrier |= transform::is_barrier(instruction);
      body.indexes_small_array |= indexes_small_array(instruction);
    }
  }
  return body;
}

bool is_inside_pipeline(const Loop& loop) {
  for (const Loop* outer = loop.getParentLoop(); outer; outer = outer->getParentLoop())
    if (asked_ii(*outer))
      return true;
  return loop.getHeader()->getParent()->hasFnAttribute("headrace.pipeline_workitems");
}

struct Choice {
  unsigned count = 0;  ///< 0 to leave the loop as it is.
  std::string refusal; ///< Why, if the user asked for more.
};

Choice choose(const Loop& loop, unsigned trips, bool has_work_items) {
  const Body body = body_of(loop);
  const TransformationMode hint = hasUnrollTransformation(&loop);
  const bool is_asked_for = hint == TM_ForcedByUser;
  if (hint == TM_SuppressedByUser || (!is_asked_for && asked_ii(loop)))
    return {};
  if (is_asked_for || is_inside_pipeline(loop)) {
    unsigned count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count").value_or(trips);
    count = trips == 0 ? count : std::min(count, trips);
    const char* reason = body.has_barrier ? "it holds a barrier"
                         : count == 0     ? "its trip count is not a constant"
                         : count * body.weight > most_weight_asked ? "it would be too large"
                                                                   : nullptr;
    if (!reason)
      return {.count = count};
    return {0, fmt::format("this loop is not unrolled, because {}", reason)};
  }
  const bool is_nested = loop.getParentLoop() || has_work_items;
  const bool gains = body.indexes_small_array || (is_nested && trips <= most_trips_unasked);
  const bool fits = trips * body.weight <= most_weight_unasked;
  return {.count = loop.isInnermost() && !body.has_barrier && gains && fits ? trips : 0};
}

} // namespace

void unroll_loops(Function& function, transform::LlvmPasses& passes, StringRef tidy,
                  bool has_work_items, Warnings& warnings) {
  struct Plan {
    BasicBlock* header;
    unsigned count;
    SourcePosition position;
  };
  // An inner loop goes first, but may get a constant count only once the outer one is unrolled.
  for (;;) {
    std::vector<Plan> plans;
    std::vector<std::pair<SourcePosition, std::string>> refusals;
    passes.analyse([&](FunctionAnalysisManager& analyses) {
      const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
      ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
      const SmallVector<Loop*, 4> outer_first = loops.getLoopsInPreorder();
      for (Loop* loop : reverse(outer_first)) {
        if (any_of(plans, [&](const Plan& plan) { return loop->contains(plan.header); }))
          continue;
        const SourcePosition position = position_of(loop->getStartLoc());
        const auto [count, refusal] =
            choose(*loop, evolution.getSmallConstantTripCount(loop), has_work_items);
        if (count != 0) {
          plans.push_back({loop->getHeader(), count, position});
          scale_hints(*loop, count);
          loop->setLoopAlreadyUnrolled();
        } else if (!refusal.empty()) {
          refusals.emplace_back(position, refusal);
        }
      }
    });
    if (plans.empty()) {
      for (const auto& [position, refusal] : refusals)
        warnings.add(position, refusal);
      return;
    }
    for (const auto& [header, count, position] : plans)
      if (!transform::unroll_loop(*header, count, passes))
        warnings.add(position, "this loop is not unrolled, because its trips cannot be counted");
    passes.run(function, tidy);
  }
}

} // namespace headrace::fpga
