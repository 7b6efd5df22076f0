#pragma once

#include "runtime/compiler.h"

#include <memory>
#include <string_view>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace headrace::frontend {

ModuleResult compile(const CompileRequest& request);
ModuleResult link(const LinkRequest& request);

struct LoadOptions {
  /// Whether a multiply-add that may be fused is. If not, the target has no fused instruction.
  bool fuse_multiply_add = true;
  /// Whether built-in functions may call the `llvm.nvvm` intrinsics of special-function units.
  bool has_special_units = false;
};

struct LoadedKernel {
  std::unique_ptr<llvm::Module> module;
  llvm::Function* function = nullptr;
};

/// One kernel of an executable, as the only function that its module defines.
///
/// Every call is inlined, built-in functions too. What is left calls only the primitives of
/// primitives.h, the accesses of pipes.h, and LLVM intrinsics that need no library on a target with
/// fused multiply-add.
/// There is no `fmuladd` and no fast-math flag, so no later pass can change a result's bits.
/// The function has the C calling convention and no attributes of a target, and takes a struct
/// through a `byval` pointer. It is otherwise unoptimised, keeps its line table, and has the
/// triple, layout and address spaces of nvptx64. Throws InputError.
LoadedKernel load_kernel(llvm::LLVMContext& context, std::string_view bitcode,
                         std::string_view name, const LoadOptions& options);

} // namespace headrace::frontend
