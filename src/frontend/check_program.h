#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace headrace::frontend {

class LinkErrors;

/// Reports all that would keep a kernel from becoming one function that every back end can
/// compile: undefined names, recursion, and operations outside OpenCL C. Code that no kernel
/// reaches may have such faults.
void check_program(const llvm::Module& module, LinkErrors& errors);

} // namespace headrace::frontend
