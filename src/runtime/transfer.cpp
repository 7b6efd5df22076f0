#include "runtime/transfer.h"

#include <algorithm>
#include <cstring>

namespace headrace {

// memmove, since a buffer that lives in the host's own array may be read into that array.
void copy_box(std::byte* target, const BoxLayout& to, const std::byte* source,
              const BoxLayout& from, const Size3& region) {
  if (to.is_dense(region) && from.is_dense(region)) {
    std::memmove(target + to.offset, source + from.offset, to.hull(region).size());
    return;
  }
  for (std::size_t slice = 0; slice < region[2]; ++slice)
    for (std::size_t row = 0; row < region[1]; ++row)
      std::memmove(target + to.row_start(row, slice), source + from.row_start(row, slice),
                   region[0]);
}

bool boxes_overlap(const BoxLayout& first, const BoxLayout& second, const Size3& region) {
  if (!first.hull(region).overlaps(second.hull(region)))
    return false;
  // The rows of each box ascend, so one merging pass meets any two that overlap.
  const auto nth_row = [&](const BoxLayout& layout, std::size_t n) {
    const std::size_t start = layout.row_start(n % region[1], n / region[1]);
    return Extent{start, start + region[0]};
  };
  const std::size_t rows = region[1] * region[2];
  for (std::size_t i = 0, j = 0; i < rows && j < rows;) {
    const Extent a = nth_row(first, i);
    const Extent b = nth_row(second, j);
    if (a.overlaps(b))
      return true;
    ++(a.begin < b.begin ? i : j);
  }
  return false;
}

void fill_pattern(std::span<std::byte> target, std::span<const std::byte> pattern) {
  if (target.empty())
    return;
  if (std::ranges::count(pattern, pattern[0]) == std::ssize(pattern)) {
    std::memset(target.data(), std::to_integer<int>(pattern[0]), target.size());
    return;
  }
  // The filled start doubles while it fits the first-level cache, and is then the source of all.
  constexpr std::size_t cached_bytes = std::size_t{16} << 10;
  std::memcpy(target.data(), pattern.data(), pattern.size());
  std::size_t block = pattern.size();
  for (std::size_t filled = block; filled < target.size();) {
    const std::size_t step = std::min(block, target.size() - filled);
    std::memcpy(target.data() + filled, target.data(), step);
    filled += step;
    if (filled <= cached_bytes)
      block = filled;
  }
}

} // namespace headrace
