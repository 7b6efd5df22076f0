#include "gpu/constant_memory.h"

#include "frontend/primitives.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace headrace::gpu {
namespace {

class ToGlobal final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type* remapType(Type* type) override {
    if (type->isPointerTy() && type->getPointerAddressSpace() == frontend::constant_space)
      return PointerType::get(type->getContext(), frontend::global_space);
    const auto parts =
        map_to_vector(type->subtypes(), [this](Type* part) { return remapType(part); });
    if (equal(parts, type->subtypes()))
      return type;
    if (const auto* record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    if (type->isArrayTy())
      return ArrayType::get(parts[0], type->getArrayNumElements());
    if (type->isVectorTy())
      return type->getWithNewType(parts[0]);
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), false);
  }

  /// An intrinsic such as memcpy has a declaration for each address space.
  Value* materialize(Value* value) override {
    auto* function = dyn_cast<Function>(value);
    if (!function || !function->isIntrinsic())
      return nullptr;
    const auto* type = cast<FunctionType>(remapType(function->getFunctionType()));
    if (type == function->getFunctionType())
      return nullptr;
    return Intrinsic::getOrInsertDeclaration(function->getParent(), function->getIntrinsicID(),
                                             type->getReturnType(), type->params());
  }
};

} // namespace

Function& make_constants_global(Function& kernel) {
  Module& module = *kernel.getParent();
  ToGlobal types;
  ValueToValueMapTy replacements;
  ValueMapper mapper(replacements, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs, &types,
                     &types);

  const auto variables = to_vector(make_pointer_range(module.globals()));
  for (GlobalVariable* old : variables) {
    auto* variable = new GlobalVariable(module, types.remapType(old->getValueType()),
                                        old->isConstant(), GlobalValue::InternalLinkage, nullptr,
                                        "", nullptr, GlobalValue::NotThreadLocal,
                                        types.remapType(old->getType())->getPointerAddressSpace());
    // No kernel's entry has such a name, and PTX takes it whatever the source called the variable.
    variable->setName("data$" + Twine(replacements.size()));
    variable->setAlignment(old->getAlign());
    replacements[old] = variable;
  }
  for (GlobalVariable* old : variables)
    cast<GlobalVariable>(replacements[old])
        ->setInitializer(mapper.mapConstant(*old->getInitializer()));

  Function& moved = *Function::Create(cast<FunctionType>(types.remapType(kernel.getFunctionType())),
                                      GlobalValue::ExternalLinkage, "", module);
  moved.takeName(&kernel);
  moved.copyAttributesFrom(&kernel);
  moved.copyMetadata(&kernel, 0);
  moved.stealArgumentListFrom(kernel);
  moved.splice(moved.end(), &kernel);
  mapper.remapFunction(moved);
  kernel.eraseFromParent();

  for (GlobalVariable* old : variables)
    old->setInitializer(nullptr);
  for (GlobalVariable* old : variables) {
    old->removeDeadConstantUsers();
    old->eraseFromParent();
  }
  return moved;
}

} // namespace headrace::gpu
