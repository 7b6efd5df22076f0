#include "devices/cpu/partition.h"

#include <algorithm>
#include <bit>

namespace headrace::cpu_device {
namespace {

/// Kernels that leave the local size open tend to size their local arrays for no more than this.
constexpr std::uint64_t chosen_group_limit = 256;

/// The divisor of `size`, up to `limit`, that leaves the fewest lanes idle; the largest of equals.
std::uint64_t best_divisor(std::uint64_t size, std::uint64_t lanes, std::uint64_t limit) {
  std::uint64_t best = 1;
  std::uint64_t best_lanes = 0;
  for (std::uint64_t divisor = std::min(size, limit); divisor > 0; --divisor) {
    if (size % divisor != 0)
      continue;
    const std::uint64_t used_lanes = divide_up(divisor, lanes) * lanes;
    if (best_lanes == 0 || divisor * best_lanes > best * used_lanes) {
      best = divisor;
      best_lanes = used_lanes;
    }
    if (best == best_lanes)
      break;
  }
  return best;
}

} // namespace

Size3 choose_group_size(const Size3& global, const Size3& tile, unsigned threads) {
  constexpr std::uint64_t groups_per_thread = 4;
  const std::uint64_t share = std::bit_floor(volume(global) / (groups_per_thread * threads));
  std::uint64_t budget = std::clamp(share, volume(tile), chosen_group_limit);
  std::uint64_t outer_lanes = volume(tile);
  Size3 local;
  for (std::size_t d = 0; d < 3; ++d) {
    outer_lanes /= tile[d];
    local[d] = best_divisor(global[d], tile[d], budget / outer_lanes);
    budget /= local[d];
  }
  return local;
}

Partition Partition::of_items(const Size3& global, const Size3& tile, unsigned threads) {
  // Any tile that a later version is likely to have divides this, so it can take over mid-launch.
  constexpr Size3 any_tile{64, 16, 16};
  const std::uint64_t enough = std::uint64_t{16} * threads;

  Size3 grain;
  for (std::size_t d = 0; d < 3; ++d)
    grain[d] = std::max(tile[d], any_tile[d]);
  for (std::size_t d = 3; d-- > 0;)
    while (grain[d] > tile[d] && volume(divide_up(global, grain)) < enough)
      grain[d] /= 2;

  Partition partition(global, global);
  for (std::size_t d = 3; d-- > 0 && partition.pieces() < enough;) {
    Size3 step = partition.step_;
    step[d] = grain[d];
    partition = {global, step};
  }
  return partition;
}

bool Partition::keeps_whole(const Size3& tile) const {
  for (std::size_t d = 0; d < 3; ++d)
    if (count_[d] > 1 && step_[d] % tile[d] != 0)
      return false;
  return true;
}

CpuBox Partition::take_box(std::uint64_t& first, std::uint64_t last) const {
  const std::uint64_t row = first / count_[0];
  const Size3 start{first % count_[0], row % count_[1], row / count_[1]};
  CpuBox box;
  std::uint64_t pieces = 1;
  bool spans_inner = true; // Whether the box covers all of every dimension so far.
  for (std::size_t d = 0; d < 3; ++d) {
    const std::uint64_t length =
        spans_inner ? std::min(count_[d] - start[d], (last - first) / pieces) : 1;
    spans_inner = spans_inner && length == count_[d];
    pieces *= length;
    box.begin[d] = start[d] * step_[d];
    box.end[d] = start[d] + length == count_[d] ? size_[d] : (start[d] + length) * step_[d];
  }
  first += pieces;
  return box;
}

} // namespace headrace::cpu_device
