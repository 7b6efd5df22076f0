#pragma once

#include "runtime/cpu_code.h"
#include "transform/work_item.h"

namespace headrace::cpu {

/// Sets where the arguments of a kernel from the front end lie in the argument block. Returns
/// which of them are structs, whose address the kernel takes.
std::vector<bool> lay_out_arguments(const llvm::Function& kernel, CpuCode& code);

/// Adds the CpuEntry that runs a box through a widened function, and sets `code.local_bytes`.
llvm::Function& add_entry(const transform::WorkItem& wide, const std::vector<bool>& is_struct,
                          CpuCode& code);

} // namespace headrace::cpu
