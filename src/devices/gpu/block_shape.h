#pragma once

#include "runtime/signature.h"

namespace headrace::gpu_device {

struct BlockNeeds {
  std::uint64_t largest = 1; ///< Threads.
  bool divides_range = true; ///< If not, the last blocks may reach beyond the range.
  unsigned multiprocessors = 1;
};

/// A block of whole warps where the range allows it, whose threads are neighbours along x, and
/// which is small enough to give every multiprocessor work.
Size3 choose_block(const Size3& global, const BlockNeeds& needs);

} // namespace headrace::gpu_device
