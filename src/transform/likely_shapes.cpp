#include "transform/likely_shapes.h"

#include "transform/operations.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace headrace::transform {
namespace {

constexpr unsigned deepest_guess = 12;

/// Whether the instruction is regular for sure when its operands are, and needs no check of its
/// own.
bool follows_from_operands(const Instruction& instruction) {
  return isa<OverflowingBinaryOperator, GetElementPtrInst>(instruction);
}

} // namespace

Shape LikelyShapes::of(const Value* value, unsigned depth) {
  const Shape known = shapes_.of(value);
  if (known.lane || depth > deepest_guess || !value->getType()->isIntOrPtrTy())
    return known;
  if (const auto [entry, is_new] = likely_.try_emplace(value, known); !is_new)
    return entry->second;
  Shape shape = guess(*cast<Instruction>(value), depth + 1);
  shape.zeros = shape.first_zeros = 0;
  if (shapes_.tiling().parts == 1)
    shape.part = 0;
  return likely_[value] = shape;
}

Shape LikelyShapes::guess(const Instruction& instruction, unsigned depth) {
  const auto likely = [&](const Value* value) { return of(value, depth); };
  if (follows_from_operands(instruction) || isa<LoadInst>(instruction))
    return derive_shape(instruction, shapes_.tiling(), likely);

  // What all lanes choose alike is mostly the regular way, as past a test for a zero divisor.
  if (isa<SelectInst>(instruction) && shapes_.of(instruction.getOperand(0)).lane == 0) {
    const Shape usual = likely(instruction.getOperand(2));
    return usual.lane ? usual : likely(instruction.getOperand(1));
  }
  if (isa<MinMaxIntrinsic, SelectInst, PHINode>(instruction)) {
    // At an edge it is clamped or mirrored, and elsewhere it is the operand that moves forward.
    std::optional<Shape> best;
    for (const Value* operand : drop_begin(instruction.operands(), isa<SelectInst>(instruction))) {
      const Shape shape = likely(operand);
      if (!shape.lane)
        return {};
      if (!best || best->lane == 0 || *shape.lane > std::max<std::int64_t>(*best->lane, 0))
        best = best && shape.lane == 0 ? best : shape;
    }
    // A choice between uniform values is made by something that varies.
    return best->lane == 0 ? Shape{} : *best;
  }
  if (isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(instruction))
    return likely(instruction.getOperand(0));
  if (!instruction.isBinaryOp() || likely(instruction.getOperand(1)).lane != 0)
    return {};

  const Shape first = likely(instruction.getOperand(0));
  if (!first.lane)
    return {};
  const std::uint64_t span = SaturatingMultiply<std::uint64_t>(
      std::max<std::uint64_t>(AbsoluteValue(*first.lane), 1), shapes_.tiling().lanes);
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  const std::uint64_t number = constant ? constant->getLimitedValue() : 1U << 16;
  const auto if_long = [&](std::uint64_t period, Shape::Step step) {
    return period >= span || first.lane == 0 ? Shape{.lane = step} : Shape{};
  };
  switch (instruction.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::SDiv:
    return if_long(number, 0);
  case Instruction::LShr:
  case Instruction::AShr:
    return if_long(1ULL << std::min<std::uint64_t>(number, 63), 0);
  case Instruction::URem:
  case Instruction::SRem:
    return if_long(number, first.lane);
  case Instruction::And:
    if (constant && number % 2 == 0)
      return if_long(MinAlign(number, 0), 0);
    return if_long(constant ? MinAlign(~number, 0) : number, first.lane);
  case Instruction::Or:
  case Instruction::Xor:
    return if_long(MinAlign(number, 0), first.lane);
  default:
    return {};
  }
}

Parts LikelyShapes::first_lanes(WideBuilder& builder, const Value* value, Parts& conditions) {
  Parts firsts;
  const Shape shape = of(value);
  const auto for_each_part = [&](function_ref<Value*(unsigned)> make) {
    for (unsigned part = 0; part < builder.parts; ++part)
      firsts.push_back(part != 0 && shape.part ? builder.advance(firsts[0], *shape.part * part)
                                               : make(part));
  };
  if (shapes_.of(value).lane) {
    for_each_part([&](unsigned part) { return builder.scalar(value, part); });
    return firsts;
  }

  const auto& instruction = *cast<Instruction>(value);
  if (follows_from_operands(instruction)) {
    SmallDenseMap<const Value*, Parts> operands;
    for (const Value* operand : instruction.operands())
      operands[operand] = first_lanes(builder, operand, conditions);
    for_each_part([&](unsigned part) {
      Instruction* copy =
          copy_with(builder, instruction, [&](const Value* each) { return operands[each][part]; });
      copy->dropPoisonGeneratingAnnotations();
      return copy;
    });
    return firsts;
  }

  Parts vectors;
  for (unsigned part = 0; part < builder.parts; ++part)
    vectors.push_back(builder.CreateFreeze(builder.vector(value, part)));
  for_each_part([&](unsigned part) { return builder.CreateExtractElement(vectors[part], 0UL); });
  for (unsigned part = 0; part < builder.parts; ++part) {
    Value* expected =
        shape.part ? builder.advance(builder.ramp(firsts[0], *shape.lane), *shape.part * part)
                   : builder.ramp(firsts[part], *shape.lane);
    vectors[part] = builder.CreateICmpEQ(vectors[part], expected);
  }
  conditions.push_back(builder.all(vectors));
  return firsts;
}

LikelyShapes::Check LikelyShapes::check(WideBuilder& builder, const Value* value) {
  Parts conditions;
  Parts firsts = first_lanes(builder, value, conditions);
  return {conditions.empty() ? builder.getTrue() : builder.CreateAnd(conditions), firsts};
}

} // namespace headrace::transform
