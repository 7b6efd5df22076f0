#pragma once

#include "runtime/signature.h"

#include <array>
#include <cstdint>
#include <optional>

namespace headrace::transform {

constexpr unsigned widest_tile = 256;

/// Which work-items run together. A tile has `parts` vectors of `lanes` work-items. Lanes are
/// neighbours in one dimension, and parts follow each other in the same dimension or in another.
struct Tiling {
  unsigned lanes = 1;
  unsigned lane_dimension = 0;
  unsigned parts = 1;
  unsigned part_dimension = 0;

  [[nodiscard]] unsigned width() const { return lanes * parts; }

  [[nodiscard]] Size3 tile() const {
    Size3 tile{1, 1, 1};
    tile[lane_dimension] *= lanes;
    tile[part_dimension] *= parts;
    return tile;
  }

  /// How far apart in `part_dimension` neighbouring parts start.
  [[nodiscard]] unsigned part_distance() const {
    return part_dimension == lane_dimension ? lanes : 1;
  }
};

/// What is known about the block of work-items that one call of a widened function runs.
struct GroupFacts {
  std::array<std::optional<std::uint64_t>, 3> size;
  Size3 size_divisor{1, 1, 1};
  Size3 origin_divisor{1, 1, 1}; ///< Divides the global id of the first work-item.

  [[nodiscard]] bool is_one_tile(const Tiling& tiling, unsigned dimension) const {
    return size[dimension] && *size[dimension] <= tiling.tile()[dimension];
  }

  [[nodiscard]] bool is_one_tile(const Tiling& tiling) const {
    return is_one_tile(tiling, 0) && is_one_tile(tiling, 1) && is_one_tile(tiling, 2);
  }
};

} // namespace headrace::transform
