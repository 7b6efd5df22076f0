#include "transform/private_memory.h"

#include <llvm/IR/Function.h>

using namespace llvm;

namespace headrace::transform {
namespace {

/// Whether every use of `pointer` leads to an aligned access of `size` bytes, which the first sets.
bool has_one_access_size(const Value& pointer, std::uint64_t& size) {
  return all_of(pointer.users(), [&](const User* user) {
    if (const auto* address = dyn_cast<GetElementPtrInst>(user))
      return address->getNumIndices() == 1 && has_one_access_size(*address, size);
    if (!isa<LoadInst, StoreInst>(user))
      return false;
    if (isa<StoreInst>(user) && user->getOperand(0) == &pointer)
      return false;
    const DataLayout& layout = cast<Instruction>(user)->getDataLayout();
    const std::uint64_t own = layout.getTypeStoreSize(getLoadStoreType(user));
    if (size == 0)
      size = own;
    return own == size && isPowerOf2_64(own) && getLoadStoreAlignment(user).value() >= own;
  });
}

void spread(Value& pointer, unsigned lanes) {
  for (User* user : pointer.users()) {
    if (auto* address = dyn_cast<GetElementPtrInst>(user)) {
      Type* element = ArrayType::get(address->getSourceElementType(), lanes);
      address->setSourceElementType(element);
      address->setResultElementType(element);
      address->setNoWrapFlags(GEPNoWrapFlags::none());
      spread(*address, lanes);
    }
  }
}

} // namespace

PrivateLayout private_layout(const AllocaInst& variable) {
  const std::uint64_t size = *variable.getAllocationSize(variable.getDataLayout());
  const std::int64_t bytes = alignTo(std::max<std::uint64_t>(size, 1), variable.getAlign());
  std::uint64_t element = 0;
  if (has_one_access_size(variable, element) && element != 0 && bytes % element == 0)
    return {bytes, static_cast<std::int64_t>(element)};
  return {bytes, bytes};
}

void interleave_private_memory(Function& function, unsigned lanes) {
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      if (private_layout(*variable).is_interleaved())
        spread(*variable, lanes);
}

} // namespace headrace::transform
