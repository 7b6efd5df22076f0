#pragma once

#include "fpga/messages.h"
#include "transform/llvm_passes.h"

namespace headrace::fpga {

/// Unrolls the loops that the user asks for, those inside a loop that is to be pipelined, and short
/// ones whose unrolling puts an array in registers or lets the loop round them be a pipeline.
/// `tidy` is the pipeline of passes to run after each round. Warns of a hint that it cannot follow.
void unroll_loops(llvm::Function& function, transform::LlvmPasses& passes, llvm::StringRef tidy,
                  bool has_work_items, Warnings& warnings);

} // namespace headrace::fpga
