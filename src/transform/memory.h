#pragma once

#include "transform/accesses.h"

namespace headrace::transform {

/// What the memory instructions of a target can do.
struct MemoryTarget {
  /// The smallest element, in bytes, that masked loads and stores take at full speed; 0 for none.
  unsigned least_masked_size = 0;
  bool has_gather = false; ///< For elements of 4 and 8 bytes.
  bool has_scatter = false;

  [[nodiscard]] bool masks(std::int64_t size) const {
    return least_masked_size != 0 && size >= least_masked_size;
  }
};

/// Emits the loads or stores of an access, and defines what the loads give.
/// If its address is uniform, some lane must be known to run.
void widen_access(WideBuilder& builder, LikelyShapes& likely, const MemoryTarget& target,
                  const Access& access, const Mask& mask);

} // namespace headrace::transform
