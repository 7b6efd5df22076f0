#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace headrace::cpu {

/// Turns each access to a pipe into a call of the device's CpuPipeFunction.
void lower_pipe_calls(llvm::Function& kernel);

} // namespace headrace::cpu
