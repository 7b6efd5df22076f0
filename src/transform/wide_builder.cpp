#include "transform/wide_builder.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/VectorTypeUtils.h>

using namespace llvm;

namespace headrace::transform {
namespace {

Constant* wrapped(Type* type, std::uint64_t number) {
  return ConstantInt::get(type, APInt(64, number).sextOrTrunc(type->getScalarSizeInBits()));
}

} // namespace

WideBuilder::WideBuilder(const Shapes& shapes, Function& wide)
    : IRBuilder(BasicBlock::Create(wide.getContext(), "entry", &wide)), shapes(shapes),
      lanes(shapes.tiling().lanes), parts(shapes.tiling().parts), wide_(wide) {}

void WideBuilder::define(const Value* value, Parts wide) {
  for (Value* part : wide)
    if (isa<Instruction>(part) && !part->hasName() && value->hasName())
      part->setName(value->getName());
  values_[value] = std::move(wide);
}

Value* WideBuilder::kept(const Value* value, unsigned part) {
  if (!isa<Instruction, llvm::Argument>(value))
    return const_cast<Value*>(value);
  const Parts& wide = values_.at(value);
  const Shape::Step step = shapes.of(value).part;
  return step ? advance(wide.front(), static_cast<std::uint64_t>(*step) * part) : wide[part];
}

Value* WideBuilder::scalar(const Value* value, unsigned part) {
  return kept(value, part);
}

Value* WideBuilder::vector(const Value* value, unsigned part) {
  const Shape shape = shapes.of(value);
  if (!shape.lane)
    return kept(value, part);
  if (!shape.part || value->getType()->isPointerTy())
    return ramp(kept(value, part), *shape.lane);
  return advance(ramp(kept(value, 0), *shape.lane), static_cast<std::uint64_t>(*shape.part) * part);
}

Parts WideBuilder::in_shape(const Value* value, const Shape& shape) {
  Parts wide;
  for (unsigned part = 0; part < copies(shape); ++part)
    wide.push_back(shape.lane ? scalar(value, part) : vector(value, part));
  return wide;
}

Type* WideBuilder::vector_type(Type* type) const {
  return lanes == 1 ? type : toVectorizedTy(type, ElementCount::getFixed(lanes));
}

Value* WideBuilder::splat(Value* value) {
  return ramp(value, 0);
}

Value* WideBuilder::advance(Value* value, std::int64_t step) {
  if (step == 0)
    return value;
  return value->getType()->isPtrOrPtrVectorTy() ? CreatePtrAdd(value, getInt64(step))
                                                : CreateAdd(value, wrapped(value->getType(), step));
}

Value* WideBuilder::ramp(Value* first, std::int64_t step) {
  if (lanes == 1)
    return first;
  Value*& result = ramps_[{GetInsertBlock(), first, step}];
  if (result)
    return result;
  if (step == 0)
    return result = CreateVectorSplat(lanes, first);

  const bool is_pointer = first->getType()->isPointerTy();
  Type* type = first->getType();
  if (is_pointer)
    type = getIntNTy(AbsoluteValue(step) < INT32_MAX / lanes ? 32 : 64);
  SmallVector<Constant*, 16> steps;
  for (unsigned lane = 0; lane < lanes; ++lane)
    steps.push_back(wrapped(type, static_cast<std::uint64_t>(step) * lane));
  return result = is_pointer
                      ? CreatePtrAdd(first, ConstantVector::get(steps))
                      : CreateAdd(CreateVectorSplat(lanes, first), ConstantVector::get(steps));
}

Value* WideBuilder::blend(Value* condition, Value* chosen, Value* otherwise) {
  return is_full(condition) ? chosen : CreateSelect(condition, chosen, otherwise);
}

Mask WideBuilder::full_mask() {
  return Mask(parts, splat(getTrue()));
}

Mask WideBuilder::empty_mask() {
  return Mask(parts, splat(getFalse()));
}

bool WideBuilder::is_full(ArrayRef<Value*> mask) {
  return all_of(mask, [](Value* part) {
    return isa<Constant>(part) && cast<Constant>(part)->isAllOnesValue();
  });
}

Value* WideBuilder::merged(ArrayRef<Value*> mask) {
  return all_equal(mask) ? mask.front() : CreateOr(mask);
}

Value* WideBuilder::any(ArrayRef<Value*> mask) {
  return is_full(mask) ? getTrue() : CreateIsNotNull(bits(merged(mask)));
}

Value* WideBuilder::all(ArrayRef<Value*> mask) {
  if (is_full(mask))
    return getTrue();
  Value* common = bits(all_equal(mask) ? mask.front() : CreateAnd(mask));
  return CreateICmpEQ(common, Constant::getAllOnesValue(common->getType()));
}

Value* WideBuilder::bits(Value* lanes_that_run) {
  if (is_full(lanes_that_run))
    return Constant::getAllOnesValue(getIntNTy(lanes));
  return CreateBitCast(lanes_that_run, getIntNTy(lanes));
}

BasicBlock* WideBuilder::new_block(const Twine& name) {
  return BasicBlock::Create(getContext(), name, &wide_);
}

AllocaInst* WideBuilder::allocate(Type* type, const Twine& name) {
  return new AllocaInst(type, 0, name, wide_.getEntryBlock().begin());
}

Parts WideBuilder::choose(Value* condition, Emit then, Emit otherwise, bool is_likely) {
  if (const auto* known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? then() : otherwise();
  const std::array<BasicBlock*, 2> starts{new_block("then"), new_block("else")};
  BasicBlock* join = new_block("join");
  CreateCondBr(condition, starts[0], starts[1],
               is_likely ? MDBuilder(getContext()).createBranchWeights(31, 1) : nullptr);
  Parts joined;
  for (const auto [start, emit] : zip(starts, std::array{then, otherwise})) {
    SetInsertPoint(start);
    for (const auto [number, value] : enumerate(emit())) {
      if (number == joined.size())
        joined.push_back(PHINode::Create(value->getType(), 2, "", join));
      cast<PHINode>(joined[number])->addIncoming(value, GetInsertBlock());
    }
    CreateBr(join);
  }
  SetInsertPoint(join);
  return joined;
}

void WideBuilder::when(Value* condition, function_ref<void()> then) {
  if (is_full(condition))
    return then();
  BasicBlock* start = new_block("then");
  BasicBlock* join = new_block("join");
  CreateCondBr(condition, start, join);
  SetInsertPoint(start);
  then();
  CreateBr(join);
  SetInsertPoint(join);
}

} // namespace headrace::transform
