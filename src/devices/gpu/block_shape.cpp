#include "devices/gpu/block_shape.h"

#include "runtime/gpu_code.h"
#include "runtime/sizes.h"

#include <algorithm>
#include <bit>

namespace headrace::gpu_device {
namespace {

/// A larger block gains nothing, and holds its multiprocessor until its slowest warp ends.
constexpr std::uint64_t usual_block = 256;

/// The largest divisor of `size` up to `limit`, in whole warps if there is one.
std::uint64_t best_divisor(std::uint64_t size, std::uint64_t limit) {
  const std::uint64_t step =
      size % gpu_warp_size == 0 && limit >= gpu_warp_size ? gpu_warp_size : 1;
  std::uint64_t divisor = std::min(size, limit) / step * step;
  while (size % divisor != 0)
    divisor -= step;
  return divisor;
}

} // namespace

Size3 choose_block(const Size3& global, const BlockNeeds& needs) {
  const std::uint64_t share = std::bit_floor(volume(global) / needs.multiprocessors);
  const std::uint64_t threads =
      std::min(std::clamp(share, gpu_warp_size, usual_block), std::bit_floor(needs.largest));
  const auto side = [&](std::size_t d, std::uint64_t room) {
    room = std::min(room, gpu_block_shape_limit[d]);
    return needs.divides_range ? best_divisor(global[d], room)
                               : std::bit_ceil(std::min(global[d], room));
  };
  // A warp's width first, so that a block of an image is a tile, whose rows share cache lines.
  Size3 block{side(0, std::min(threads, gpu_warp_size)), 1, 1};
  block[1] = side(1, threads / block[0]);
  block[2] = side(2, threads / (block[0] * block[1]));
  block[0] = side(0, threads / (block[1] * block[2]));
  return block;
}

} // namespace headrace::gpu_device
