#include "frontend/scalar_kernel.h"

#include "frontend/primitives.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/TargetSelect.h>

#include <llvm-c/Transforms/PassBuilder.h>

namespace headrace::frontend {
namespace {

void lower_primitives(llvm::Function& kernel, const std::array<Size3, 9>& values) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    const std::optional<PrimitiveCall> call = as_primitive(instruction);
    if (!call)
      continue;
    if (call->primitive != Primitive::barrier) {
      llvm::IRBuilder<> builder(&instruction);
      const auto* value = &values.at(static_cast<std::size_t>(call->primitive))[call->dimension];
      llvm::Value* address = builder.CreateIntToPtr(
          builder.getInt64(reinterpret_cast<std::uintptr_t>(value)), builder.getPtrTy());
      instruction.replaceAllUsesWith(builder.CreateLoad(instruction.getType(), address));
    }
    instruction.eraseFromParent();
  }
}

/// The optimiser is what turns poison or undefined behaviour into a wrong result.
void optimise(llvm::Module& module) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  llvm::cantFail(llvm::unwrap(LLVMRunPasses(llvm::wrap(&module), "default<O1>", nullptr, options)));
  LLVMDisposePassBuilderOptions(options);
}

} // namespace

ScalarKernel::ScalarKernel(const Module& program, LoadOptions options) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  jit_ = llvm::cantFail(llvm::orc::LLJITBuilder().create());
  auto context = std::make_unique<llvm::LLVMContext>();
  LoadedKernel kernel = load_kernel(*context, program.bitcode, "k", options);
  lower_primitives(*kernel.function, primitives);
  kernel.module->setTargetTriple(jit_->getTargetTriple());
  kernel.module->setDataLayout(jit_->getDataLayout());
  optimise(*kernel.module);
  llvm::cantFail(jit_->addIRModule({std::move(kernel.module), std::move(context)}));
  entry_ = llvm::cantFail(jit_->lookup("k")).toPtr<void*>();
}

ScalarKernel::~ScalarKernel() = default;

} // namespace headrace::frontend
