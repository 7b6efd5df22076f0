#pragma once

#include <llvm/IR/Instructions.h>

namespace headrace::transform {

/// How the copies of a private variable that belong to the lanes of one part lie in memory.
///
/// A variable that is only read and written in elements of one size is interleaved: each element
/// is followed by that of the next lane, so that `array[i]` is one vector. Otherwise each lane's
/// copy is whole.
struct PrivateLayout {
  std::int64_t bytes = 0; ///< For each lane.
  std::int64_t lane_step = 0;

  [[nodiscard]] bool is_interleaved() const { return lane_step != bytes; }
};

PrivateLayout private_layout(const llvm::AllocaInst& variable);

/// Spreads the addresses in interleaved variables to make room for `lanes` lanes.
/// Addresses must be as `split_addresses` leaves them.
void interleave_private_memory(llvm::Function& function, unsigned lanes);

} // namespace headrace::transform
