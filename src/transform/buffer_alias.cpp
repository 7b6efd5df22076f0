#include "transform/buffer_alias.h"

#include "frontend/primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Function.h>

using namespace llvm;

namespace headrace::transform {
namespace {

constexpr StringLiteral distinct = "headrace.distinct";

bool is_distinct(const Value* object) {
  const auto* parameter = dyn_cast<Argument>(object);
  return parameter &&
         parameter->getParent()->getAttributes().hasParamAttr(parameter->getArgNo(), distinct);
}

} // namespace

void mark_distinct(Argument& parameter) {
  parameter.addAttr(Attribute::get(parameter.getContext(), distinct));
}

bool are_apart(const Value* first, const Value* second) {
  if (!first->getType()->isPointerTy() || !second->getType()->isPointerTy())
    return false;
  const unsigned first_space = first->getType()->getPointerAddressSpace();
  const unsigned second_space = second->getType()->getPointerAddressSpace();
  // One buffer may be passed as both global and constant, and space 0 may point anywhere.
  const auto is_local = [](unsigned space) { return space == frontend::local_space; };
  if (first_space != 0 && second_space != 0 && is_local(first_space) != is_local(second_space))
    return true;

  first = getUnderlyingObjectAggressive(first);
  second = getUnderlyingObjectAggressive(second);
  const auto is_object = [](const Value* value) {
    return isa<Argument, AllocaInst, GlobalVariable>(value);
  };
  if (first == second || !is_object(first) || !is_object(second))
    return false;
  return !isa<Argument>(first) || !isa<Argument>(second) || is_distinct(first) ||
         is_distinct(second);
}

} // namespace headrace::transform
