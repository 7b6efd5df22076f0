#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace headrace {

/// A range is small when its offset plus its size is at most this in every dimension.
constexpr std::uint64_t small_range_limit = std::uint64_t{1} << 30;

/// A buffer is small when 32-bit offsets reach all of it, with room to spare.
constexpr std::uint64_t small_buffer_limit = (std::uint64_t{1} << 31) - (std::uint64_t{1} << 27);

/// What a version of a kernel may take for granted about the launches that it serves.
/// Every version gives the same bits.
struct LaunchFacts {
  using Known = std::optional<std::uint64_t>;

  /// No buffer that the kernel writes overlaps another of its buffers.
  bool distinct_buffers = true;
  bool is_small = true; ///< The range and every buffer are small, so 32-bit indices do.
  std::array<Known, 3> local_size;
  std::array<Known, 3> global_size;
  std::array<Known, 3> global_offset;
  /// The bits of each scalar integer parameter, zero-extended. Empty, or one for each parameter.
  std::vector<Known> scalars;

  bool operator==(const LaunchFacts&) const = default;
};

} // namespace headrace
