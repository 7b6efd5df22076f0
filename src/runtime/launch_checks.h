#pragma once

#include "runtime/device.h"
#include "runtime/launch_facts.h"

#include <algorithm>
#include <vector>

// Whether a launch has the properties that fast code takes for granted.

namespace headrace {

inline bool is_small(const Range& range) {
  for (std::size_t d = 0; d < range.global.size(); ++d)
    if (range.global[d] > small_range_limit ||
        range.offset[d] > small_range_limit - range.global[d])
      return false;
  return true;
}

/// Whether no buffer that the kernel `writes` overlaps another of its buffers.
inline bool has_distinct_buffers(const Launch& launch, const std::vector<bool>& writes) {
  const auto overlap = [](const BufferArgument& a, const BufferArgument& b) {
    return std::max(a.address, b.address) < std::min(a.address + a.size, b.address + b.size);
  };
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto* written = std::get_if<BufferArgument>(&launch.arguments[i]);
    if (!written || !writes[i])
      continue;
    for (const Argument& argument : launch.arguments) {
      const auto* other = std::get_if<BufferArgument>(&argument);
      if (other && other != written && overlap(*written, *other))
        return false;
    }
  }
  return true;
}

} // namespace headrace
