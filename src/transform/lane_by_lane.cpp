#include "transform/lane_by_lane.h"

#include "transform/operations.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace headrace::transform {
namespace {

/// Holds the lanes of a vector where a variable lane number can reach them.
class LaneArray {
public:
  LaneArray(WideBuilder& builder, Type* type)
      : builder_(&builder), type_(type),
        element_(type->isIntegerTy()
                     ? builder.getIntNTy(PowerOf2Ceil(std::max(type->getIntegerBitWidth(), 8U)))
                     : type),
        memory_(builder.allocate(builder.vector_type(element_))) {}

  void fill(Value* vector) const {
    builder_->CreateStore(resize(vector, builder_->vector_type(element_)), memory_);
  }
  [[nodiscard]] Value* whole() const {
    Value* stored = builder_->CreateLoad(builder_->vector_type(element_), memory_);
    return resize(stored, builder_->vector_type(type_));
  }
  void set(Value* lane, Value* value) const {
    builder_->CreateStore(resize(value, element_), builder_->CreateGEP(element_, memory_, lane));
  }
  [[nodiscard]] Value* get(Value* lane) const {
    Value* address = builder_->CreateGEP(element_, memory_, lane);
    return resize(builder_->CreateLoad(element_, address), type_);
  }

private:
  Value* resize(Value* value, Type* type) const {
    return value->getType() == type ? value : builder_->CreateZExtOrTrunc(value, type);
  }

  WideBuilder* builder_;
  Type* type_;
  Type* element_;
  AllocaInst* memory_;
};

/// The operands of one part, ready to be read a lane at a time.
class LaneOperands {
public:
  LaneOperands(WideBuilder& builder, const Instruction& instruction, unsigned part)
      : builder_(builder), part_(part) {
    for (const Value* operand : instruction.operands())
      keep(operand);
  }

  Value* get(const Value* value, Value* lane) {
    if (const auto found = arrays_.find(value); found != arrays_.end())
      return found->second.get(lane);
    const Shape::Step step = builder_.shapes.of(value).lane;
    if (is_computed_per_lane(value))
      return copy_with(builder_, *cast<Instruction>(value),
                       [&](const Value* operand) { return get(operand, lane); });
    Value* first = builder_.scalar(value, part_);
    if (step == 0)
      return first;
    Value* distance = builder_.CreateMul(lane, builder_.getInt64(*step));
    return first->getType()->isPointerTy()
               ? builder_.CreatePtrAdd(first, distance)
               : builder_.CreateAdd(first, builder_.CreateTrunc(distance, first->getType()));
  }

private:
  /// An index is half the size of a pointer, and the processor adds it for nothing. A displacement
  /// may not have been widened yet, for an access can be made before its place.
  [[nodiscard]] bool is_computed_per_lane(const Value* value) const {
    const auto* address = dyn_cast<GetElementPtrInst>(value);
    return address && (address->hasAllConstantIndices() || !builder_.shapes.of(value).lane);
  }

  void keep(const Value* value) {
    if (is_computed_per_lane(value)) {
      for (const Value* operand : cast<Instruction>(value)->operands())
        keep(operand);
      return;
    }
    if (builder_.shapes.of(value).lane || arrays_.contains(value))
      return;
    const LaneArray array(builder_, value->getType());
    array.fill(builder_.vector(value, part_));
    arrays_.try_emplace(value, array);
  }

  WideBuilder& builder_;
  unsigned part_;
  DenseMap<const Value*, LaneArray> arrays_;
};

void for_each_running_lane(WideBuilder& builder, Value* mask, function_ref<void(Value*)> emit) {
  const bool is_full = WideBuilder::is_full(mask);
  Value* first =
      is_full ? builder.getInt64(0) : builder.CreateZExt(builder.bits(mask), builder.getInt64Ty());
  builder.when(builder.any(mask), [&] {
    BasicBlock* before = builder.GetInsertBlock();
    BasicBlock* loop = builder.new_block("lane");
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    // Either the lane's number, or a bit for each lane that is still to run.
    PHINode* state = builder.CreatePHI(builder.getInt64Ty(), 2);
    emit(is_full ? state
                 : builder.CreateBinaryIntrinsic(Intrinsic::cttz, state, builder.getTrue()));
    Value* next =
        is_full ? builder.advance(state, 1) : builder.CreateAnd(state, builder.advance(state, -1));
    state->addIncoming(first, before);
    state->addIncoming(next, builder.GetInsertBlock());
    BasicBlock* after = builder.new_block("lanes.end");
    builder.CreateCondBr(builder.CreateICmpEQ(next, builder.getInt64(is_full ? builder.lanes : 0)),
                         after, loop);
    builder.SetInsertPoint(after);
  });
}

/// The operation that folds the operands of several updates into that of one.
std::optional<AtomicRMWInst::BinOp> combining_operation(const AtomicRMWInst& update) {
  using Update = AtomicRMWInst;
  if (update.getOperation() == Update::Sub)
    return Update::Add;
  constexpr std::array associative{Update::Add, Update::And, Update::Or,   Update::Xor,
                                   Update::Min, Update::Max, Update::UMin, Update::UMax};
  return is_contained(associative, update.getOperation()) ? std::optional(update.getOperation())
                                                          : std::nullopt;
}

Constant* identity_of(AtomicRMWInst::BinOp operation, Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  switch (operation) {
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin:
    return Constant::getAllOnesValue(type);
  case AtomicRMWInst::Min:
    return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
  case AtomicRMWInst::Max:
    return ConstantInt::get(type, APInt::getSignedMinValue(bits));
  default:
    return Constant::getNullValue(type);
  }
}

/// One update with the total of a prefix scan, from which each lane then finds its own result.
Value* combine_part(WideBuilder& builder, const AtomicRMWInst& update,
                    AtomicRMWInst::BinOp operation, Value* mask, unsigned part) {
  Constant* identity = identity_of(operation, builder.vector_type(update.getType()));
  const auto shifted = [&](Value* vector, unsigned distance) {
    return builder.CreateShuffleVector(
        identity, vector, createSequentialMask(builder.lanes - distance, builder.lanes, 0));
  };
  Value* scan = builder.blend(mask, builder.vector(update.getValOperand(), part), identity);
  for (unsigned distance = 1; distance < builder.lanes; distance *= 2)
    scan = buildAtomicRMWValue(operation, builder, scan, shifted(scan, distance));

  const auto apply = [&]() -> Parts {
    Value* total = builder.CreateExtractElement(scan, builder.lanes - 1);
    return {copy_with(builder, update, [&](const Value* operand) {
      return operand == update.getValOperand() ? total : builder.scalar(operand, part);
    })};
  };
  const auto skip = [&]() -> Parts { return {PoisonValue::get(update.getType())}; };
  Value* old = builder.choose(builder.any(mask), apply, skip).front();
  return buildAtomicRMWValue(update.getOperation(), builder, builder.splat(old), shifted(scan, 1));
}

} // namespace

Value* run_part_lane_by_lane(WideBuilder& builder, const Instruction& instruction, Value* mask,
                             unsigned part) {
  const bool has_result = !instruction.use_empty() || isa<LoadInst>(instruction);
  std::optional<LaneArray> results;
  if (has_result)
    results.emplace(builder, instruction.getType());
  LaneOperands operands(builder, instruction, part);
  for_each_running_lane(builder, mask, [&](Value* lane) {
    Value* result = copy_with(builder, instruction,
                              [&](const Value* operand) { return operands.get(operand, lane); });
    if (has_result)
      results->set(lane, result);
  });
  return has_result ? builder.CreateFreeze(results->whole()) : nullptr;
}

Parts run_lane_by_lane(WideBuilder& builder, const Instruction& instruction, const Mask& mask) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  const bool has_one_address = update && builder.shapes.of(update->getPointerOperand()).lane == 0;
  const auto operation = has_one_address ? combining_operation(*update) : std::nullopt;
  Parts results;
  for (unsigned part = 0; part < builder.parts; ++part) {
    Value* result = nullptr;
    if (builder.lanes == 1) {
      const auto run = [&]() -> Parts {
        Value* copy = copy_with(builder, instruction,
                                [&](const Value* each) { return builder.scalar(each, part); });
        return instruction.use_empty() ? Parts() : Parts{copy};
      };
      const auto skip = [&] {
        return Parts(instruction.use_empty() ? 0 : 1, PoisonValue::get(instruction.getType()));
      };
      append_range(results, builder.choose(mask[part], run, skip));
    } else if (operation) {
      result = combine_part(builder, *update, *operation, mask[part], part);
    } else {
      result = run_part_lane_by_lane(builder, instruction, mask[part], part);
    }
    if (result)
      results.push_back(result);
  }
  return results;
}

} // namespace headrace::transform
