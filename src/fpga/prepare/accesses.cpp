#include "fpga/prepare/accesses.h"

#include "fpga/memory/memory.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

bool hands_over_data(const Instruction& atomic) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&atomic))
    return update->getOperation() == AtomicRMWInst::Xchg ||
           isStrongerThanMonotonic(update->getOrdering());
  return true;
}

void make_volatile(Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    load->setAtomic(AtomicOrdering::NotAtomic);
    load->setVolatile(true);
  } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    store->setAtomic(AtomicOrdering::NotAtomic);
    store->setVolatile(true);
  }
}

/// Replaces an access by accesses to integers of at most `piece` bytes.
void access_as_integers(Instruction& access, std::uint64_t piece) {
  IRBuilder<> builder(&access);
  Type* type = getLoadStoreType(&access);
  const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  Type* exact = builder.getIntNTy(access.getDataLayout().getTypeSizeInBits(type));
  Type* whole = builder.getIntNTy(8 * bytes);
  const bool is_load = isa<LoadInst>(access);
  Value* value =
      is_load
          ? nullptr
          : builder.CreateZExt(builder.CreateBitOrPointerCast(access.getOperand(0), exact), whole);
  for (std::uint64_t start = 0; start < bytes; start += piece) {
    Type* part = builder.getIntNTy(8 * std::min(piece, bytes - start));
    Value* address = getLoadStorePointerOperand(&access);
    if (start != 0)
      address = builder.CreateInBoundsPtrAdd(address, builder.getInt64(start));
    const Align alignment = commonAlignment(getLoadStoreAlignment(&access), start);
    if (is_load) {
      Value* bits = builder.CreateZExt(
          builder.CreateAlignedLoad(part, address, alignment, access.isVolatile()), whole);
      value = value ? builder.CreateOr(value, builder.CreateShl(bits, 8 * start)) : bits;
    } else {
      Value* bits = start == 0 ? value : builder.CreateLShr(value, 8 * start);
      builder.CreateAlignedStore(builder.CreateTrunc(bits, part), address, alignment,
                                 access.isVolatile());
    }
  }
  if (is_load)
    access.replaceAllUsesWith(
        builder.CreateBitOrPointerCast(builder.CreateTrunc(value, exact), type));
  access.eraseFromParent();
}

void split_if_unaligned(Instruction& access);

void split_into_fields(Instruction& access) {
  IRBuilder<> builder(&access);
  Type* type = getLoadStoreType(&access);
  Value* loaded = PoisonValue::get(type);
  for (unsigned index = 0; Type* field = ExtractValueInst::getIndexedType(type, index); ++index) {
    const std::uint64_t start = access.getDataLayout().getIndexedOffsetInType(
        type, {builder.getInt32(0), builder.getInt32(index)});
    Value* address =
        builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(start));
    const Align alignment = commonAlignment(getLoadStoreAlignment(&access), start);
    Instruction* part = nullptr;
    if (isa<LoadInst>(access)) {
      part = builder.CreateAlignedLoad(field, address, alignment, access.isVolatile());
      loaded = builder.CreateInsertValue(loaded, part, index);
    } else {
      part = builder.CreateAlignedStore(builder.CreateExtractValue(access.getOperand(0), index),
                                        address, alignment, access.isVolatile());
    }
    split_if_unaligned(*part);
  }
  if (isa<LoadInst>(access))
    access.replaceAllUsesWith(loaded);
  access.eraseFromParent();
}

void split_if_unaligned(Instruction& access) {
  Type* type = getLoadStoreType(&access);
  const auto most = std::min<std::uint64_t>(getLoadStoreAlignment(&access).value(), line_bytes);
  if (type->isAggregateType())
    split_into_fields(access);
  else if (access.getDataLayout().getTypeStoreSize(type) > most)
    access_as_integers(access, most);
}

} // namespace

bool lower_atomics(Function& function) {
  bool synchronises = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    synchronises |= instruction.isAtomic() && hands_over_data(instruction);
    if (isa<FenceInst>(instruction)) {
      instruction.eraseFromParent();
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
      Instruction* before = instruction.getPrevNode();
      Instruction* after = instruction.getNextNode();
      auto* update = dyn_cast<AtomicRMWInst>(&instruction);
      update ? lowerAtomicRMWInst(update)
             : lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&instruction));
      for (Instruction* made = after->getPrevNode(); made != before; made = made->getPrevNode())
        make_volatile(*made);
    } else if (instruction.isAtomic()) {
      make_volatile(instruction);
    }
  }
  return synchronises;
}

void keep_vector_accesses_whole(Function& function) {
  for (Instruction& access : make_early_inc_range(instructions(function)))
    if (isa<LoadInst, StoreInst>(access) && getLoadStoreType(&access)->isVectorTy())
      access_as_integers(access, line_bytes);
}

void split_unaligned_accesses(Function& function) {
  for (Instruction& access : make_early_inc_range(instructions(function)))
    if (isa<LoadInst, StoreInst>(access))
      split_if_unaligned(access);
}

} // namespace headrace::fpga
