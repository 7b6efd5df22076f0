#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

namespace headrace::transform {

/// Promises that nothing written through `parameter` is reached through another, or the reverse.
/// Unlike `noalias`, it leaves other work-items free to change the memory at a barrier.
void mark_distinct(llvm::Argument& parameter);

/// Whether two pointers are known to lie in separate objects.
bool are_apart(const llvm::Value* first, const llvm::Value* second);

/// Tells LLVM's passes what `are_apart` knows.
struct BufferAlias : llvm::AnalysisInfoMixin<BufferAlias> {
  struct Result : llvm::AAResultBase {
    static llvm::AliasResult alias(const llvm::MemoryLocation& first,
                                   const llvm::MemoryLocation& second, llvm::AAQueryInfo&,
                                   const llvm::Instruction*) {
      return are_apart(first.Ptr, second.Ptr) ? llvm::AliasResult::NoAlias
                                              : llvm::AliasResult::MayAlias;
    }

    static bool invalidate(llvm::Function&, const llvm::PreservedAnalyses&,
                           llvm::FunctionAnalysisManager::Invalidator&) {
      return false;
    }
  };

  static Result run(llvm::Function&, llvm::FunctionAnalysisManager&) { return Result(); }

  static inline llvm::AnalysisKey Key;
};

} // namespace headrace::transform
