#pragma once

#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace headrace::gpu {

/// The newest target whose PTX runs on a GPU of this compute capability. Throws InputError.
std::unique_ptr<llvm::TargetMachine> make_machine(unsigned architecture);

} // namespace headrace::gpu
