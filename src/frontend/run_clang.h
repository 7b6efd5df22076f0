#pragma once

#include "frontend/hardware_hints.h"
#include "frontend/source_files.h"

#include <memory>
#include <span>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace headrace::frontend {

struct ClangResult {
  std::unique_ptr<llvm::Module> module; ///< Null after an error.
  std::string log;
  SourceHints hints;
  bool read_clock = false;
  bool overloads_builtin = false;
};

/// Parses OpenCL C and generates IR, on the calling thread. Clang's back-end driver is left out,
/// because it sets LLVM's global options.
ClangResult run_clang(llvm::LLVMContext& context, const SourceFiles& files,
                      std::span<const std::string> arguments);

} // namespace headrace::frontend
