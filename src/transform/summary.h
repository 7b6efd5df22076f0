#pragma once

#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/Function.h>

#include <vector>

namespace headrace::transform {

/// What a kernel does, whichever launch it is compiled for.
struct Summary {
  std::vector<bool> writes; ///< For each parameter, whether memory may change through it.
  bool sees_groups = false; ///< Whether it can tell how its range is cut into groups.
  bool prints = false;
  /// Where, by an atomic or volatile access, it may wait for another work-item of its own group.
  std::optional<llvm::DebugLoc> waits_at;
};

/// The kernel's variables should be in registers already.
Summary summarise(llvm::Function& kernel);

/// Turns `group_id * local_size + local_id`, as CUDA programs spell it, into the global id.
void recognise_global_ids(llvm::Function& kernel);

} // namespace headrace::transform
