#include "transform/scalarise.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace headrace::transform {
namespace {

unsigned count_of(Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Value* element_of(IRBuilder<>& builder, Value* value, unsigned number) {
  return value->getType()->isVectorTy() ? builder.CreateExtractElement(value, number) : value;
}

Value* assemble(IRBuilder<>& builder, Type* type, function_ref<Value*(unsigned)> element) {
  if (!type->isVectorTy())
    return element(0);
  Value* vector = PoisonValue::get(type);
  for (unsigned number = 0; number < count_of(type); ++number)
    vector = builder.CreateInsertElement(vector, element(number), number);
  return vector;
}

/// A bitcast between elements of different sizes, as shifts.
Value* reinterpret(IRBuilder<>& builder, Value* value, Type* type) {
  if (value->getType() == type)
    return value;
  const unsigned from = value->getType()->getScalarSizeInBits();
  const unsigned to = type->getScalarSizeInBits();
  return assemble(builder, type, [&](unsigned number) {
    const unsigned start = number * to;
    Value* whole = nullptr;
    for (unsigned source = start / from; source * from < start + to; ++source) {
      // The padding of a three-element vector must not poison its neighbours.
      Value* piece = element_of(builder, value, source);
      if (from < to)
        piece = builder.CreateFreeze(piece);
      piece = builder.CreateBitCast(piece, builder.getIntNTy(from));
      if (source * from < start)
        piece = builder.CreateLShr(piece, start - source * from);
      piece = builder.CreateZExtOrTrunc(piece, builder.getIntNTy(to));
      if (source * from > start)
        piece = builder.CreateShl(piece, source * from - start);
      whole = whole ? builder.CreateOr(whole, piece) : piece;
    }
    return builder.CreateBitCast(whole, type->getScalarType());
  });
}

Value* split_access(IRBuilder<>& builder, Instruction& access) {
  Type* type = getLoadStoreType(&access);
  Type* pieces = type;
  const unsigned bits = type->getPrimitiveSizeInBits();
  if (type->getScalarSizeInBits() < 32 && (bits % 32 == 0 || bits == 16))
    pieces = FixedVectorType::get(builder.getIntNTy(std::min(bits, 32U)), divideCeil(bits, 32));
  Type* piece = pieces->getScalarType();
  const std::uint64_t size = access.getDataLayout().getTypeAllocSize(piece);
  const auto address = [&](unsigned number) {
    return builder.CreateConstInBoundsGEP1_64(piece, getLoadStorePointerOperand(&access), number);
  };
  const auto alignment = [&](unsigned number) {
    return commonAlignment(getLoadStoreAlignment(&access), number * size);
  };
  if (isa<LoadInst>(access)) {
    const auto load = [&](unsigned number) {
      return builder.CreateAlignedLoad(piece, address(number), alignment(number),
                                       access.isVolatile());
    };
    return reinterpret(builder, assemble(builder, pieces, load), type);
  }
  Value* value = reinterpret(builder, access.getOperand(0), pieces);
  for (unsigned number = 0; number < count_of(pieces); ++number)
    builder.CreateAlignedStore(element_of(builder, value, number), address(number),
                               alignment(number), access.isVolatile());
  return &access;
}

/// Expands what LLVM's scalariser leaves. Returns null for anything else.
Value* expand(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  if (isa<LoadInst, StoreInst>(instruction) && getLoadStoreType(&instruction)->isVectorTy())
    return split_access(builder, instruction);
  if (isa<BitCastInst>(instruction)) {
    Value* source = instruction.getOperand(0);
    const bool reshapes = count_of(source->getType()) != count_of(instruction.getType()) ||
                          source->getType()->isVectorTy() != instruction.getType()->isVectorTy();
    return reshapes ? reinterpret(builder, source, instruction.getType()) : nullptr;
  }
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || !is_contained({Intrinsic::vector_reduce_and, Intrinsic::vector_reduce_or},
                             call->getIntrinsicID()))
    return nullptr;
  Value* vector = call->getArgOperand(0);
  return getOrderedReduction(builder, element_of(builder, vector, 0), vector,
                             getArithmeticReductionInstruction(call->getIntrinsicID()));
}

/// The size in which a private variable is otherwise accessed, so that it stays interleaved.
std::uint64_t natural_size(const Value* pointer, const DataLayout& layout) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
  if (!variable)
    return 8;
  Type* type = variable->getAllocatedType();
  while (type->getNumContainedTypes() != 0 && !type->isVectorTy())
    type = type->getContainedType(0);
  if (!type->isSized() || type->isEmptyTy())
    return 1;
  const std::uint64_t size = layout.getTypeAllocSize(type->getScalarType());
  return type->isVectorTy() ? std::max<std::uint64_t>(size, 4) : size;
}

void expand_block_move(MemIntrinsic& move) {
  constexpr std::uint64_t most_straight_pieces = 16;
  const DataLayout& layout = move.getDataLayout();
  auto* copy = dyn_cast<MemTransferInst>(&move);
  const auto* length = dyn_cast<ConstantInt>(move.getLength());
  std::uint64_t size = MinAlign(
      length ? length->getZExtValue() : 1,
      MinAlign(move.getDestAlign().valueOrOne().value(), natural_size(move.getRawDest(), layout)));
  if (copy)
    size = MinAlign(size, MinAlign(copy->getSourceAlign().valueOrOne().value(),
                                   natural_size(copy->getRawSource(), layout)));

  IRBuilder<> builder(&move);
  Type* piece = builder.getIntNTy(8 * size);
  const auto move_piece = [&](Value* number) {
    Value* value = nullptr;
    if (copy)
      value = builder.CreateAlignedLoad(
          piece, builder.CreateInBoundsGEP(piece, copy->getRawSource(), number), Align(size));
    else
      value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(move).getValue(), piece),
                                builder.getInt(APInt::getSplat(8 * size, APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(piece, move.getRawDest(), number),
                               Align(size));
  };
  Value* count =
      builder.CreateLShr(builder.CreateZExt(move.getLength(), builder.getInt64Ty()), Log2_64(size));
  // OpenCL C copies only whole objects, which are the same one or apart.
  if (length && length->getZExtValue() / size <= most_straight_pieces) {
    for (std::uint64_t number = 0; number < length->getZExtValue() / size; ++number)
      move_piece(builder.getInt64(number));
  } else {
    BasicBlock::iterator place = move.getIterator();
    if (!length)
      place =
          SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), place, false)->getIterator();
    const auto [body, number] = SplitBlockAndInsertSimpleForLoop(count, place);
    builder.SetInsertPoint(body);
    move_piece(number);
  }
  move.eraseFromParent();
}

} // namespace

void scalarise(Function& function, LlvmPasses& passes) {
  bool has_vectors = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    has_vectors |= instruction.getType()->isVectorTy();
    if (Value* replacement = expand(instruction)) {
      if (replacement != &instruction)
        instruction.replaceAllUsesWith(replacement);
      instruction.eraseFromParent();
      has_vectors = true;
    }
  }
  if (has_vectors)
    passes.run(function, "scalarizer,instsimplify");
}

void expand_block_moves(Function& function) {
  SmallVector<MemIntrinsic*> moves;
  for (Instruction& instruction : instructions(function))
    if (auto* move = dyn_cast<MemIntrinsic>(&instruction))
      moves.push_back(move);
  for (MemIntrinsic* move : moves)
    expand_block_move(*move);
}

} // namespace headrace::transform
