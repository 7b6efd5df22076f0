#include "cpu/pipe_calls.h"

#include "frontend/pipes.h"
#include "runtime/cpu_code.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace headrace::cpu {
namespace {

/// A constant CpuPipeAccess.
Constant* describe(IRBuilderBase& builder, const frontend::PipeAccess& access) {
  const DILocation* place = builder.getCurrentDebugLocation();
  Constant* fields =
      ConstantStruct::getAnon({builder.CreateGlobalString(access.name),
                               builder.CreateGlobalString(place ? place->getFilename() : ""),
                               builder.getInt32(place ? place->getLine() : 0),
                               builder.getInt8(access.is_write), builder.getInt8(access.blocks)});
  return new GlobalVariable(*builder.GetInsertBlock()->getModule(), fields->getType(), true,
                            GlobalValue::PrivateLinkage, fields);
}

void lower(CallInst& call, const frontend::PipeAccess& access) {
  IRBuilder<> builder(&call.getFunction()->getEntryBlock().front());
  Type* type = builder.getIntNTy(access.bits);
  AllocaInst* word = builder.CreateAlloca(type);
  FunctionCallee serve = call.getModule()->getOrInsertFunction(
      cpu_pipe_symbol, builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
  auto* function = cast<Function>(serve.getCallee());
  function->setOnlyAccessesInaccessibleMemOrArgMem();
  function->setDoesNotThrow();

  builder.SetInsertPoint(&call);
  builder.CreateStore(access.is_write ? call.getArgOperand(0) : Constant::getNullValue(type), word);
  Value* moved = builder.CreateCall(serve, {describe(builder, access), word});
  if (!call.getType()->isVoidTy()) {
    Value* result = builder.CreateZExtOrTrunc(moved, call.getType());
    if (!access.is_write) {
      Value* read = builder.CreateZExt(builder.CreateLoad(type, word), call.getType());
      result =
          access.blocks ? read : builder.CreateOr(builder.CreateShl(result, access.bits), read);
    }
    call.replaceAllUsesWith(result);
  }
  call.eraseFromParent();
}

} // namespace

void lower_pipe_calls(Function& kernel) {
  for (Instruction& instruction : make_early_inc_range(instructions(kernel)))
    if (const std::optional<frontend::PipeAccess> access = frontend::as_pipe_access(instruction))
      lower(cast<CallInst>(instruction), *access);
}

} // namespace headrace::cpu
