#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class GlobalValue;
class IRMover;
class LLVMContext;
class Module;
} // namespace llvm

namespace headrace::frontend {

std::string write_bitcode(const llvm::Module& module);

/// Reads all but the bodies of functions, so `bitcode` must outlive the module. Throws InputError.
std::unique_ptr<llvm::Module> open_bitcode(llvm::LLVMContext& context, std::string_view bitcode);

/// Throws InputError.
std::unique_ptr<llvm::Module> read_bitcode(llvm::LLVMContext& context, std::string_view bitcode);

/// Moves `roots`, and all that they need of `source`, to the mover's module. Nothing else is read.
/// Throws InputError.
void move_with_needs(llvm::IRMover& mover, std::unique_ptr<llvm::Module> source,
                     llvm::ArrayRef<llvm::GlobalValue*> roots);

} // namespace headrace::frontend
