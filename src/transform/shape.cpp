#include "transform/shape.h"

#include "transform/work_item.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace headrace::transform {
namespace {

using Step = Shape::Step;
using ShapeOf = function_ref<Shape(const Value*)>;

/// The room that `small_buffer_limit` leaves below 2 GiB, less that for constant displacements.
constexpr std::uint64_t widest_narrow_step = (1U << 26) / widest_tile;

Step add(Step first, Step second, std::uint64_t scale = 1) {
  if (!first || !second)
    return std::nullopt;
  return static_cast<std::uint64_t>(*first) + static_cast<std::uint64_t>(*second) * scale;
}

Step address_step(const GetElementPtrInst& address, Step Shape::* axis, ShapeOf shape_of) {
  Step step = shape_of(address.getPointerOperand()).*axis;
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    const Step own = shape_of(index.getOperand()).*axis;
    if (own == 0)
      continue;
    const bool is_narrow = !index.getOperand()->getType()->isIntegerTy(64);
    if (own && is_narrow && AbsoluteValue(*own) > widest_narrow_step)
      return std::nullopt;
    step = add(step, own, index.getSequentialElementStride(address.getDataLayout()));
  }
  return step;
}

Step linear_step(const Instruction& instruction, Step Shape::* axis, ShapeOf shape_of) {
  const auto step = [&](unsigned operand) {
    return shape_of(instruction.getOperand(operand)).*axis;
  };
  if (all_of(instruction.operands(), [&](Value* each) { return shape_of(each).*axis == 0; }))
    return 0;
  const auto* constant =
      instruction.isBinaryOp() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  const Type* type = instruction.getType();
  if (!type->isPointerTy() &&
      !(type->isIntegerTy() && type->getIntegerBitWidth() >= 8 && type->getIntegerBitWidth() <= 64))
    return std::nullopt;

  switch (instruction.getOpcode()) {
  case Instruction::Add:
    return add(step(0), step(1));
  case Instruction::Sub:
    return add(step(0), step(1), -1);
  case Instruction::Mul:
    return constant ? add(0, step(0), constant->getZExtValue()) : std::nullopt;
  case Instruction::Shl:
    return constant ? add(0, step(0), 1ULL << (constant->getZExtValue() % 64)) : std::nullopt;
  case Instruction::Xor:
    return constant && constant->isMinusOne() ? add(0, step(0), -1) : std::nullopt;
  case Instruction::ZExt:
  case Instruction::SExt:
    // The only parameters that change are the ids, which are far from wrapping round.
    return isa<llvm::Argument>(instruction.getOperand(0)) ? step(0) : std::nullopt;
  case Instruction::Trunc:
  case Instruction::Freeze:
  case Instruction::PtrToInt:
  case Instruction::AddrSpaceCast:
    return step(0);
  case Instruction::Select:
    return step(0) == 0 && step(1) == step(2) ? step(1) : std::nullopt;
  case Instruction::GetElementPtr:
    return address_step(cast<GetElementPtrInst>(instruction), axis, shape_of);
  default:
    return std::nullopt;
  }
}

unsigned low_zeros(const Instruction& instruction, unsigned Shape::* which, ShapeOf shape_of) {
  const auto zeros = [&](unsigned operand) {
    return shape_of(instruction.getOperand(operand)).*which;
  };
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::Xor:
    return std::min(zeros(0), zeros(1));
  case Instruction::And:
    return std::max(zeros(0), zeros(1));
  case Instruction::Mul:
    return std::min(zeros(0) + zeros(1), 64U);
  case Instruction::Shl: {
    const auto* amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return std::min<unsigned>(zeros(0) + (amount ? amount->getLimitedValue(64) : 0), 64);
  }
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::Freeze:
    return zeros(0);
  case Instruction::Select:
    return std::min(zeros(1), zeros(2));
  default:
    return 0;
  }
}

enum class LowBits { mixed, dropped, kept };

/// What an instruction does to a first operand that changes only in its lowest `bits`, when its
/// other operand does not change and has `other_zeros`.
LowBits fate_of_low_bits(const Instruction& instruction, unsigned bits, unsigned other_zeros) {
  if (isa<ZExtInst, SExtInst>(instruction))
    return LowBits::kept;
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  const bool zeros = other_zeros >= bits;
  const bool ones = constant && constant->getValue().countr_one() >= bits;
  switch (instruction.getOpcode()) {
  case Instruction::LShr:
  case Instruction::AShr:
    return constant && constant->getValue().uge(bits) ? LowBits::dropped : LowBits::mixed;
  case Instruction::UDiv:
    return zeros ? LowBits::dropped : LowBits::mixed;
  case Instruction::And:
    if (zeros)
      return LowBits::dropped;
    return ones ? LowBits::kept : LowBits::mixed;
  case Instruction::URem:
  case Instruction::Or:
  case Instruction::Xor:
    return zeros ? LowBits::kept : LowBits::mixed;
  case Instruction::ICmp: {
    const auto predicate = cast<ICmpInst>(instruction).getPredicate();
    if (ICmpInst::isEquality(predicate))
      return LowBits::mixed;
    const bool splits_below = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate);
    return (splits_below ? zeros : ones) ? LowBits::dropped : LowBits::mixed;
  }
  default:
    return LowBits::mixed;
  }
}

/// An aligned value counts up without a carry, so that `id / 32` or `id % 32` is regular too.
void refine_by_alignment(Shape& shape, const Instruction& instruction, const Tiling& tiling,
                         ShapeOf shape_of) {
  if (!isa<BinaryOperator, ICmpInst, ZExtInst, SExtInst>(instruction) ||
      !instruction.getOperand(0)->getType()->isIntegerTy())
    return;
  const Shape first = shape_of(instruction.getOperand(0));
  const Shape other =
      instruction.isCast() ? Shape::constant() : shape_of(instruction.getOperand(1));
  const auto is_small = [](Step step) { return step && *step >= 0 && *step < (1 << 16); };
  if (!is_small(first.lane) || other.lane != 0)
    return;

  const auto fate = [&](std::uint64_t spread, unsigned zeros, unsigned other_zeros) {
    const unsigned bits = std::bit_width(spread);
    const bool aligned =
        bits <= zeros && bits < instruction.getOperand(0)->getType()->getIntegerBitWidth();
    return aligned ? fate_of_low_bits(instruction, bits, other_zeros) : LowBits::mixed;
  };
  const auto apply = [](LowBits low_bits, Step& step, Step operand) {
    if (!step && low_bits != LowBits::mixed)
      step = low_bits == LowBits::kept ? operand : 0;
  };
  const std::uint64_t lane_spread = *first.lane * (tiling.lanes - 1);
  apply(fate(lane_spread, first.zeros, other.zeros), shape.lane, first.lane);
  if (is_small(first.part) && other.part == 0 && shape.lane) {
    const std::uint64_t spread = lane_spread + *first.part * (tiling.parts - 1);
    apply(fate(spread, first.first_zeros, other.first_zeros), shape.part, first.part);
  }
}

} // namespace

Shape Shape::meet(const Shape& other) const {
  return {lane == other.lane ? lane : std::nullopt, part == other.part ? part : std::nullopt,
          shared && other.shared, std::min(zeros, other.zeros),
          std::min(first_zeros, other.first_zeros)};
}

bool runs_per_work_item(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return !isTriviallyVectorizable(call->getIntrinsicID()) && !isa<WithOverflowInst>(call) &&
           !is_barrier(*call);
  return instruction.isAtomic() && !isa<FenceInst>(instruction);
}

Shape derive_shape(const Instruction& instruction, const Tiling& tiling, ShapeOf shape_of) {
  Shape shape;
  if (runs_per_work_item(instruction))
    return shape;

  shape.lane = linear_step(instruction, &Shape::lane, shape_of);
  shape.part = linear_step(instruction, &Shape::part, shape_of);
  if (!shape.lane || !shape.part)
    refine_by_alignment(shape, instruction, tiling, shape_of);
  if (const auto* type = dyn_cast<IntegerType>(instruction.getType()))
    for (Step* step : {&shape.lane, &shape.part})
      if (*step && type->getBitWidth() < 64)
        *step = SignExtend64(**step, type->getBitWidth());

  shape.shared = !instruction.isVolatile() &&
                 all_of(instruction.operands(), [&](Value* each) { return shape_of(each).shared; });
  shape.zeros = low_zeros(instruction, &Shape::zeros, shape_of);
  shape.first_zeros = low_zeros(instruction, &Shape::first_zeros, shape_of);
  return shape;
}

} // namespace headrace::transform
