#pragma once

#include "runtime/cpu_code.h"
#include "runtime/sizes.h"

#include <cstdint>

namespace headrace::cpu_device {

/// A local size that divides `global`, leaves few lanes of `tile` idle, and makes enough groups
/// for all threads.
Size3 choose_group_size(const Size3& global, const Size3& tile, unsigned threads);

/// A range cut into the smallest pieces that threads share out, numbered with x fastest.
class Partition {
public:
  /// A piece is one work-group.
  static Partition of_groups(const Size3& group_count) { return {group_count, {1, 1, 1}}; }

  /// For code that does not see groups. A piece is made of whole tiles, and of whole rows or planes
  /// if that leaves enough pieces.
  static Partition of_items(const Size3& global, const Size3& tile, unsigned threads);

  [[nodiscard]] std::uint64_t pieces() const { return volume(count_); }

  /// Whether every cut is at a multiple of `tile`.
  [[nodiscard]] bool keeps_whole(const Size3& tile) const;

  /// The largest box that starts with piece `first` and ends before piece `last`. Advances `first`.
  CpuBox take_box(std::uint64_t& first, std::uint64_t last) const;

private:
  Partition(const Size3& size, const Size3& step)
      : size_(size), step_(step), count_(divide_up(size, step)) {}

  Size3 size_;
  Size3 step_;
  Size3 count_;
};

} // namespace headrace::cpu_device
