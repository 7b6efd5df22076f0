#pragma once

#include <string_view>

namespace llvm {
class IRMover;
} // namespace llvm

namespace headrace::frontend {

bool is_builtin(std::string_view symbol);

/// Whether built-in functions go by this name in OpenCL C.
bool is_builtin_name(std::string_view name);

/// Defines every built-in function that the mover's module declares, and those that they call.
void link_builtins(llvm::IRMover& mover, bool has_special_units);

} // namespace headrace::frontend
