#pragma once

#include "runtime/compiler.h"

#include <filesystem>
#include <string>

namespace headrace {

/// Where Headrace's libraries are: beside the one that calls this, or in ../lib from a program.
std::filesystem::path library_folder();

/// Loads libheadrace-compiler.so, and so LLVM, on the first call. Throws InternalError if it
/// cannot.
const Compiler& compiler();

/// Changes whenever the compiler does. It belongs in every cache key, and does not load LLVM.
const std::string& compiler_identity();

} // namespace headrace
