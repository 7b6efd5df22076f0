#include "fpga/prepare/exit_tests.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace headrace::fpga {
namespace {

constexpr unsigned widest_quick_counter = 32;

void hasten(ICmpInst& test, const Loop& loop) {
  if (loop.isLoopInvariant(test.getOperand(0)))
    test.swapOperands();
  Value* limit = test.getOperand(1);
  Value* counter = nullptr;
  ConstantInt* step = nullptr;
  if (!match(test.getOperand(0), m_Add(m_Value(counter), m_ConstantInt(step))) ||
      step->getBitWidth() <= widest_quick_counter || !loop.isLoopInvariant(limit))
    return;

  // An order survives only if the sum cannot wrap, and if the new limit stops where it would.
  const auto& sum = *cast<OverflowingBinaryOperator>(test.getOperand(0));
  const CmpInst::Predicate order = test.getPredicate();
  const bool is_before = step->isNegative() ? ICmpInst::isGT(order) : ICmpInst::isLT(order);
  const bool cannot_wrap =
      test.isSigned() ? sum.hasNoSignedWrap() : sum.hasNoUnsignedWrap() && !step->isNegative();
  const bool is_after = step->isNegative() ? ICmpInst::isLE(order) : ICmpInst::isGE(order);
  if (!test.isEquality() && !(cannot_wrap && (is_before || is_after)))
    return;
  IRBuilder<> builder(loop.getLoopPredecessor()->getTerminator());
  const Intrinsic::ID subtract = test.isSigned() ? Intrinsic::ssub_sat : Intrinsic::usub_sat;
  test.setOperand(0, counter);
  test.setOperand(1, test.isEquality() ? builder.CreateSub(limit, step)
                                       : builder.CreateBinaryIntrinsic(subtract, limit, step));
  test.dropPoisonGeneratingFlags();
}

} // namespace

void hasten_exit_tests(Function& function, transform::LlvmPasses& passes) {
  passes.analyse([&](FunctionAnalysisManager& analyses) {
    for (const Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
      if (ICmpInst* test = loop->getLatchCmpInst();
          test && loop->getLoopPredecessor() && loop->contains(test))
        hasten(*test, *loop);
  });
}

} // namespace headrace::fpga
