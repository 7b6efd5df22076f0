#include "gpu/estimates.h"

#include "frontend/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace headrace::gpu {
namespace {

/// The largest error of PTX's `div.full`, `sqrt.approx` and `rsqrt.approx`.
constexpr float estimate_ulps = 2;

bool may_estimate(const Value* value) {
  const auto* operation = dyn_cast<FPMathOperator>(value);
  return operation && value->getType()->isFloatTy() && operation->getFPAccuracy() >= estimate_ulps;
}

Value* estimate_quotient(IRBuilder<>& builder, Value* dividend, Value* divisor) {
  Value* square = nullptr;
  if (match(dividend, m_FPOne()) && match(divisor, m_Sqrt(m_Value(square))) &&
      may_estimate(divisor))
    return builder.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_f, {square});
  if (const APFloat* known = nullptr; match(divisor, m_APFloat(known))) {
    const APFloat reciprocal = APFloat(1.0F) / *known;
    if (reciprocal.isNormal())
      return builder.CreateFMul(dividend, ConstantFP::get(builder.getContext(), reciprocal));
  }
  return builder.CreateIntrinsic(Intrinsic::nvvm_div_full, {dividend, divisor});
}

/// A sum that cancels is still a multiple of its terms' last places, and an exact product has 48
/// bits. So with a term this large it is zero or normal.
bool is_never_subnormal(const Value* value, unsigned depth = 0) {
  constexpr float large_term = 0x1p-70F;
  if (const APFloat* known = nullptr; match(value, m_APFloat(known)))
    return !known->isDenormal();
  const APFloat* term = nullptr;
  if (match(value, m_c_FAdd(m_Value(), m_APFloat(term))) ||
      match(value, m_FSub(m_APFloat(term), m_Value())) ||
      match(value, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(), m_APFloat(term))))
    return std::abs(term->convertToFloat()) >= large_term;
  if (const auto* choice = dyn_cast<SelectInst>(value); choice && depth < 4)
    return is_never_subnormal(choice->getTrueValue(), depth + 1) &&
           is_never_subnormal(choice->getFalseValue(), depth + 1);
  return isa<SIToFPInst, UIToFPInst>(value);
}

bool is_estimate(const IntrinsicInst& call) {
  return call.getIntrinsicID() == Intrinsic::nvvm_div_full ||
         call.getCalledFunction()->getName().contains(".approx");
}

/// The values that the assembler might work out for itself, by folding and by unrolling loops.
class MaybeConstant {
public:
  /// It starts from none, so a value that only data feeds round a loop is never included.
  explicit MaybeConstant(const Function& function) {
    SmallVector<const Instruction*> pending(make_pointer_range(instructions(function)));
    while (!pending.empty()) {
      const Instruction* instruction = pending.pop_back_val();
      if (may_fold(*instruction) && found_.insert(instruction).second)
        for (const User* user : instruction->users())
          pending.push_back(cast<Instruction>(user));
    }
  }

  bool operator()(const Value* value) const {
    return isa<Constant>(value) || found_.contains(value);
  }

private:
  [[nodiscard]] bool may_fold(const Instruction& instruction) const {
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      const Value* object = getUnderlyingObject(load->getPointerOperand());
      return isa<AllocaInst>(object) || (isa<GlobalVariable>(object) &&
                                         load->getPointerAddressSpace() != frontend::local_space);
    }
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
      return !call->arg_empty() && !is_estimate(*call) && all_of(call->args(), std::cref(*this));
    // One constant may decide an integer operation, as zero does a product.
    const bool needs_all = instruction.getType()->isFPOrFPVectorTy() &&
                           !isa<PHINode, SelectInst, InsertElementInst>(instruction);
    return needs_all ? all_of(instruction.operand_values(), std::cref(*this))
                     : any_of(instruction.operand_values(), std::cref(*this));
  }

  SmallPtrSet<const Value*, 32> found_;
};

} // namespace

void use_estimates(Function& kernel) {
  const auto replace_each = [&](function_ref<Value*(IRBuilder<>&, Instruction&)> estimate) {
    for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
      IRBuilder<> builder(&instruction);
      if (Value* result = may_estimate(&instruction) ? estimate(builder, instruction) : nullptr) {
        instruction.replaceAllUsesWith(result);
        instruction.eraseFromParent();
      }
    }
  };
  // Divisions go first, since they look for square roots.
  replace_each([](IRBuilder<>& builder, Instruction& division) -> Value* {
    if (division.getOpcode() != Instruction::FDiv)
      return nullptr;
    return estimate_quotient(builder, division.getOperand(0), division.getOperand(1));
  });
  replace_each([](IRBuilder<>& builder, Instruction& root) -> Value* {
    if (!match(&root, m_Sqrt(m_Value())))
      return nullptr;
    return builder.CreateIntrinsic(Intrinsic::nvvm_sqrt_approx_f, {root.getOperand(0)});
  });
}

void drop_needless_scaling(Function& function) {
  constexpr std::pair<Intrinsic::ID, Intrinsic::ID> flushing[] = {
      {Intrinsic::nvvm_rsqrt_approx_f, Intrinsic::nvvm_rsqrt_approx_ftz_f},
      {Intrinsic::nvvm_sqrt_approx_f, Intrinsic::nvvm_sqrt_approx_ftz_f}};
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction))
      for (const auto& [general, quick] : flushing)
        if (call->getIntrinsicID() == general && is_never_subnormal(call->getArgOperand(0)))
          call->setCalledFunction(Intrinsic::getOrInsertDeclaration(function.getParent(), quick));
}

void hide_constant_operands(Function& function, Instruction& zero) {
  const MaybeConstant maybe_constant(function);
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_estimate(*call))
      continue;
    // Of a division only the divisor's reciprocal is estimated.
    Use& operand = call->getArgOperandUse(call->arg_size() - 1);
    if (!maybe_constant(operand))
      continue;
    IRBuilder<> builder(call);
    Value* bits = builder.CreateOr(&zero, builder.CreateBitCast(operand, zero.getType()));
    operand.set(builder.CreateBitCast(bits, operand->getType()));
  }
}

} // namespace headrace::gpu
