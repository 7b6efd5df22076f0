#pragma once

#include "runtime/compiler.h"

#include <llvm/IR/Module.h>

#include <functional>
#include <memory>

namespace headrace::frontend {

/// A step that yields a module, or null once it has written why not to the result's log.
using ModuleStep = std::function<std::unique_ptr<llvm::Module>(llvm::LLVMContext&, ModuleResult&)>;

/// Runs a step so that it can harm the host neither by recursing, throwing nor printing, and turns
/// its module into plain data.
ModuleResult run_module_step(const ModuleStep& step);

} // namespace headrace::frontend
