#pragma once

#include "runtime/device.h"

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace headrace::random_kernels {

/// The buffers of `k`, in the order of its parameters.
enum Buffer { in, reals, bytes, records, out, narrow, wide, counters, buffer_count };
using Buffers = std::array<std::vector<std::uint32_t>, buffer_count>;

/// A kernel `k(buffers..., local uint* scratch, int n, uint m)` whose results do not depend on the
/// order of its work-items, and a launch of it.
struct RandomKernel {
  std::string source;
  Range range;
  std::size_t scratch_bytes = 0;
  std::int32_t n = 0;
  std::uint32_t m = 0;
  Buffers buffers;
  bool is_aliased = false; ///< Whether `narrow` is given the buffer `out`.

  [[nodiscard]] std::size_t buffer_for(std::size_t parameter) const {
    return is_aliased && parameter == narrow ? out : parameter;
  }

  int statements = 0;
  bool has_barriers = false;
  bool is_reducible = true; ///< Whether every loop has one way in.
};

/// To leave statements out, by their numbers, changes nothing else.
RandomKernel make_kernel(unsigned seed, const std::set<int>& left_out = {});

} // namespace headrace::random_kernels
