#pragma once

#include "transform/llvm_passes.h"

namespace headrace::fpga {

/// Turns a wide counter's test `i + step < limit` into `i < limit - step`, which need not wait for
/// the sum. One cycle could not hold both, so a loop over a `size_t` would miss II 1.
void hasten_exit_tests(llvm::Function& function, transform::LlvmPasses& passes);

} // namespace headrace::fpga
