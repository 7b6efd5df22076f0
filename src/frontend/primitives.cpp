#include "frontend/primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>
#include <string>

namespace headrace::frontend {
namespace {

constexpr llvm::StringLiteral prefix = "headrace.";

// In the order of the enumeration. builtins/builtin.h declares the same names.
constexpr std::array<llvm::StringLiteral, 10> names = {
    "global_id",   "local_id",      "group_id",   "global_size",  "local_size",
    "group_count", "global_offset", "dimensions", "print_buffer", "barrier"};

bool has_dimension(Primitive primitive) {
  return primitive < Primitive::dimensions;
}

llvm::Type* result_type(llvm::IRBuilderBase& builder, Primitive primitive) {
  switch (primitive) {
  case Primitive::barrier:
    return builder.getVoidTy();
  case Primitive::print_buffer:
    return builder.getPtrTy(global_space);
  default:
    return builder.getInt64Ty();
  }
}

llvm::Function* declare(llvm::IRBuilderBase& builder, PrimitiveCall call) {
  std::string name = (prefix + names[static_cast<std::size_t>(call.primitive)]).str();
  if (has_dimension(call.primitive))
    name += "." + std::to_string(call.dimension);

  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto* function = llvm::cast<llvm::Function>(
      module.getOrInsertFunction(name, result_type(builder, call.primitive)).getCallee());
  function->setAttributes({});
  function->setDoesNotThrow();
  function->setWillReturn();
  if (call.primitive == Primitive::barrier) {
    function->setConvergent();
  } else {
    function->setDoesNotAccessMemory();
    function->setSpeculatable();
    function->setNoSync();
    function->addRetAttr(llvm::Attribute::NoUndef);
  }
  return function;
}

} // namespace

std::optional<PrimitiveCall> as_primitive(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee)
    return std::nullopt;
  llvm::StringRef name = callee->getName();
  if (!name.consume_front(prefix))
    return std::nullopt;
  const auto [stem, dimension] = name.split('.');
  const auto* found = std::ranges::find(names, stem);
  if (found == names.end())
    return std::nullopt;
  return PrimitiveCall{static_cast<Primitive>(found - names.begin()),
                       dimension.empty() ? 0U : static_cast<unsigned>(dimension[0] - '0')};
}

llvm::CallInst* call_primitive(llvm::IRBuilderBase& builder, PrimitiveCall call) {
  return builder.CreateCall(declare(builder, call));
}

} // namespace headrace::frontend
