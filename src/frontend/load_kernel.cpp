#include "frontend/bitcode.h"
#include "frontend/builtin_library.h"
#include "frontend/frontend.h"
#include "frontend/hardware_hints.h"
#include "frontend/link_errors.h"
#include "frontend/pipes.h"
#include "frontend/primitives.h"
#include "frontend/signatures.h"
#include "support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/IRMover.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

/// Reads only what the kernel needs, of the program and of the built-in functions.
LoadedKernel extract_kernel(llvm::LLVMContext& context, std::string_view bitcode,
                            std::string_view name, const LoadOptions& options) {
  std::unique_ptr<llvm::Module> program = open_bitcode(context, bitcode);
  llvm::Function* original = program->getFunction(name);
  if (!original || !is_kernel(*original))
    throw InputError(fmt::format("the program has no kernel named '{}'", name));

  auto module = std::make_unique<llvm::Module>(name, context);
  llvm::IRMover mover(*module);
  move_with_needs(mover, std::move(program), original);
  llvm::Function* kernel = module->getFunction(name);
  // A program's own overload must not take the place of one that a built-in function calls.
  for (llvm::GlobalObject& object : module->global_objects())
    if (&object != kernel && !object.isDeclaration())
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
  link_builtins(mover, options.has_special_units);
  return {std::move(module), kernel};
}

void drop_restrict(llvm::Function& function) {
  for (llvm::Argument& argument : function.args())
    argument.removeAttr(llvm::Attribute::NoAlias);
}

void inline_calls(llvm::Function& kernel) {
  std::vector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(kernel))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      calls.push_back(call);

  // Inlining moves what follows the call to a new block. From the last call, that is always little.
  while (!calls.empty()) {
    llvm::CallBase* call = calls.back();
    calls.pop_back();
    if (llvm::isa<llvm::IntrinsicInst>(call) || as_primitive(*call) || as_pipe_access(*call))
      continue;
    llvm::Function* callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration())
      throw InputError(fmt::format("kernel '{}' calls '{}', which is not defined with that type",
                                   source_name(kernel), call->getCalledOperand()->getName().str()));
    // The inliner would turn `restrict` into scopes, which takes quadratic time and is wrong
    // around a barrier.
    drop_restrict(*callee);
    inherit_hints(kernel, *callee);
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunctionImpl(*call, inlined);
    llvm::append_range(calls, inlined.InlinedCallSites);
  }
}

void drop_all_but(llvm::Function& kernel) {
  llvm::Module& module = *kernel.getParent();
  for (llvm::Function& function : module)
    if (&function != &kernel && !function.isDeclaration())
      function.deleteBody();
  for (llvm::GlobalObject& object : llvm::make_early_inc_range(module.global_objects())) {
    object.removeDeadConstantUsers();
    if (&object != &kernel && object.use_empty())
      object.eraseFromParent();
  }
}

void replace(llvm::Instruction& old, llvm::Value* replacement) {
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

/// Makes every choice that would otherwise be left to an optimiser, and so vary between versions.
void fix_floating_point(llvm::Function& kernel, const LoadOptions& options) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    if (llvm::isa<llvm::FPMathOperator>(instruction))
      instruction.copyFastMathFlags(llvm::FastMathFlags());
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!call || call->getIntrinsicID() != llvm::Intrinsic::fmuladd)
      continue;
    llvm::IRBuilder<> builder(&instruction);
    llvm::Value* a = call->getArgOperand(0);
    llvm::Value* b = call->getArgOperand(1);
    llvm::Value* c = call->getArgOperand(2);
    replace(instruction, options.fuse_multiply_add
                             ? builder.CreateFMA(a, b, c)
                             : builder.CreateFAdd(builder.CreateFMul(a, b), c));
  }
}

/// OpenCL C cannot spell the attributes of a primitive, so its calls are made anew.
void restate_primitives(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    if (const std::optional<PrimitiveCall> call = as_primitive(instruction)) {
      llvm::IRBuilder<> builder(&instruction);
      replace(instruction, call_primitive(builder, *call));
      // To LLVM `noalias` says that the barrier leaves the buffer alone, but other work-items
      // write it there.
      if (call->primitive == Primitive::barrier)
        drop_restrict(kernel);
    }
  }
}

void make_plain_function(llvm::Function& kernel) {
  kernel.setCallingConv(llvm::CallingConv::C);
  kernel.setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
  kernel.setDoesNotThrow();
  kernel.setConvergent();
}

} // namespace

LoadedKernel load_kernel(llvm::LLVMContext& context, std::string_view bitcode,
                         std::string_view name, const LoadOptions& options) {
  LoadedKernel loaded = extract_kernel(context, bitcode, name, options);
  llvm::Function& kernel = *loaded.function;
  make_plain_function(kernel);
  inline_calls(kernel);
  fix_floating_point(kernel, options);
  restate_primitives(kernel);
  drop_all_but(kernel);
  return loaded;
}

} // namespace headrace::frontend
