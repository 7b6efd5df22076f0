#pragma once

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace headrace::frontend {

class LinkErrors;

/// Turns each call of `printf` into code that appends a record of runtime/print_record.h to the
/// print buffer, so that no back end needs to know about printing. Returns the strings that the
/// records refer to. Lowering a module again changes nothing and returns the same strings.
std::vector<std::string> lower_printf(llvm::Module& module, LinkErrors& errors);

} // namespace headrace::frontend
