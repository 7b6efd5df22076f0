#pragma once

#include "runtime/compiler.h"

#include <string>

namespace headrace {

/// Loads libheadrace-compiler.so, and so LLVM, on the first call. Throws InternalError if it
/// cannot.
const Compiler& compiler();

/// Changes whenever the compiler does. It belongs in every cache key, and does not load LLVM.
const std::string& compiler_identity();

} // namespace headrace
