#pragma once

#include <llvm/IR/PassManager.h>

#include <memory>

namespace llvm {
class TargetMachine;
}

namespace headrace::transform {

/// Runs LLVM's own passes, with what `BufferAlias` knows. Nothing is cached from one use to the
/// next, so our passes may change the function freely in between.
class LlvmPasses {
public:
  explicit LlvmPasses(llvm::TargetMachine* machine);
  ~LlvmPasses();

  /// `pipeline` is written as for `opt -passes`.
  void run(llvm::Function& function, llvm::StringRef pipeline);

  /// Runs all of `-O3`, with what the target adds to it.
  void run_standard(llvm::Module& module);

  /// Lends the analyses of a function to `use`, which must keep them valid or stop using them.
  void analyse(llvm::function_ref<void(llvm::FunctionAnalysisManager&)> use);

private:
  struct Managers;
  std::unique_ptr<Managers> managers_;
};

} // namespace headrace::transform
