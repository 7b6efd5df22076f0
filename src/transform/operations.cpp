#include "transform/operations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace headrace::transform {
namespace {

bool stays_scalar(const Shapes& shapes, const Use& operand) {
  const User* user = operand.getUser();
  if (const auto* call = dyn_cast<IntrinsicInst>(user))
    return isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), operand.getOperandNo(),
                                              nullptr);
  return isa<GetElementPtrInst>(user) && shapes.of(operand.get()).lane == 0;
}

Instruction* vector_copy(WideBuilder& builder, const Instruction& instruction, unsigned part) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  SmallVector<Value*, 4> operands;
  for (const Use& operand : call ? call->args() : instruction.operands())
    operands.push_back(stays_scalar(builder.shapes, operand) ? builder.scalar(operand.get(), part)
                                                             : builder.vector(operand.get(), part));
  const auto is_vector = [](const Value* each) { return each->getType()->isVectorTy(); };
  if (isa<GetElementPtrInst>(instruction) && none_of(operands, is_vector))
    operands.front() = builder.splat(operands.front());

  Type* type = builder.vector_type(instruction.getType());
  if (call) {
    CallInst* copy = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
    copy->copyMetadata(*call, LLVMContext::MD_fpmath);
    return copy;
  }
  Instruction* copy = instruction.clone();
  copy->mutateType(type);
  for (const auto [number, operand] : enumerate(operands))
    copy->setOperand(number, operand);
  return builder.Insert(copy);
}

/// No processor divides vectors of integers, but the quotient of two floating-point numbers that
/// are wide enough truncates to the right integer, and cannot trap.
Value* divide_as_floats(WideBuilder& builder, const Instruction& division, unsigned part) {
  const unsigned opcode = division.getOpcode();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Type* real =
      builder.vector_type(division.getType()->getIntegerBitWidth() <= 16 ? builder.getFloatTy()
                                                                         : builder.getDoubleTy());
  Value* dividend = builder.vector(division.getOperand(0), part);
  Value* divisor = builder.vector(division.getOperand(1), part);
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Value* top = builder.CreateCast(to_real, dividend, real);
  Value* ratio = builder.CreateFDiv(top, builder.CreateCast(to_real, divisor, real));
  Value* quotient = builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio,
                                       dividend->getType());
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
    return quotient;
  return builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
}

/// Gives the lanes that do not run a divisor of one.
void guard_divisor(WideBuilder& builder, Instruction& division, ArrayRef<Value*> mask) {
  const IRBuilderBase::InsertPointGuard position(builder);
  builder.SetInsertPoint(&division);
  Value* running = division.getType()->isVectorTy() ? builder.merged(mask) : builder.any(mask);
  Value* one = ConstantInt::get(division.getType(), 1);
  division.setOperand(1, builder.blend(running, division.getOperand(1), one));
}

} // namespace

Instruction* copy_with(WideBuilder& builder, const Instruction& instruction,
                       function_ref<Value*(const Value*)> operand) {
  Instruction* copy = instruction.clone();
  for (Use& use : copy->operands())
    use.set(operand(use.get()));
  return builder.Insert(copy);
}

bool has_vector_form(const Instruction& instruction) {
  const auto is_scalar = [](const Value* value) {
    return VectorType::isValidElementType(value->getType()) || value->getType()->isVoidTy();
  };
  if (isa<ExtractValueInst>(instruction))
    return isa<WithOverflowInst>(instruction.getOperand(0));
  return (is_scalar(&instruction) || isa<WithOverflowInst>(instruction)) &&
         all_of(instruction.operands(), is_scalar);
}

Parts widen_operation(WideBuilder& builder, const Instruction& instruction, const Mask& mask) {
  const Shape shape = builder.shapes.of(&instruction);
  const bool may_trap =
      instruction.isIntDivRem() && !shape.is_uniform() &&
      !(isa<Constant>(instruction.getOperand(1)) && isSafeToSpeculativelyExecute(&instruction));
  Parts result;
  for (unsigned part = 0; part < builder.copies(shape); ++part) {
    if (may_trap && !shape.lane && instruction.getType()->getIntegerBitWidth() <= 32) {
      result.push_back(divide_as_floats(builder, instruction, part));
      continue;
    }
    const auto first_lane = [&](const Value* operand) { return builder.scalar(operand, part); };
    Instruction* copy = shape.lane ? copy_with(builder, instruction, first_lane)
                                   : vector_copy(builder, instruction, part);
    // Others are derived from the first lane or part, which may be one that does not run.
    const bool stands_for_others = shape.lane.value_or(0) != 0 || shape.part.value_or(0) != 0 ||
                                   (shape.lane && !shape.shared && !WideBuilder::is_full(mask));
    if (stands_for_others)
      copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndUnknownMetadata(LLVMContext::MD_fpmath);
    if (may_trap)
      guard_divisor(builder, *copy, shape.part ? ArrayRef(mask) : ArrayRef(mask[part]));
    result.push_back(copy);
  }
  return result;
}

} // namespace headrace::transform
