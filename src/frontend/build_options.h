#pragma once

#include "runtime/compiler.h"

#include <span>
#include <string>
#include <vector>

namespace headrace::frontend {

struct BuildOptions {
  std::vector<std::string> clang_arguments; ///< For `clang -cc1`, without the input file.
  bool correctly_rounded_sqrt = false;
};

/// Turns OpenCL's build options into Clang's. Only known options get through, since Clang has
/// others that load code, write files or change LLVM's global state. Throws InputError.
BuildOptions translate_options(std::span<const std::string> options, const Dialect& dialect);

} // namespace headrace::frontend
