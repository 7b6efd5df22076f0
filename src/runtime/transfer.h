#pragma once

#include "runtime/extents.h"
#include "runtime/signature.h"

#include <cstddef>
#include <span>

namespace headrace {

/// Where the rows of a box lie in linear memory. Pitches are at least the rows and slices that
/// they step over. A box's `region` is its bytes a row, rows a slice, and slices.
struct BoxLayout {
  std::size_t offset = 0;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  [[nodiscard]] std::size_t row_start(std::size_t row, std::size_t slice) const {
    return offset + row * row_pitch + slice * slice_pitch;
  }
  /// From the first byte of a box that is not empty to its last.
  [[nodiscard]] Extent hull(const Size3& region) const {
    return {offset, row_start(region[1] - 1, region[2] - 1) + region[0]};
  }
  [[nodiscard]] bool is_dense(const Size3& region) const {
    return hull(region).size() == region[0] * region[1] * region[2];
  }
};

/// What moves in a transfer. A linear one is a box of one row.
struct Route {
  BoxLayout from;
  BoxLayout to;
  Size3 region;

  static Route linear(std::size_t from, std::size_t to, std::size_t size) {
    return {{from, size, size}, {to, size, size}, {size, 1, 1}};
  }
};

void copy_box(std::byte* target, const BoxLayout& to, const std::byte* source,
              const BoxLayout& from, const Size3& region);

/// Whether two boxes in the same memory share a byte.
bool boxes_overlap(const BoxLayout& first, const BoxLayout& second, const Size3& region);

/// Repeats `pattern`, whose size divides that of `target`.
void fill_pattern(std::span<std::byte> target, std::span<const std::byte> pattern);

} // namespace headrace
