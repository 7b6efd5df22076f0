#pragma once

#include "runtime/signature.h"

namespace headrace {

inline std::uint64_t volume(const Size3& size) {
  return size[0] * size[1] * size[2];
}

inline std::uint64_t divide_up(std::uint64_t size, std::uint64_t step) {
  return size / step + (size % step != 0 ? 1 : 0);
}

inline Size3 divide_up(const Size3& size, const Size3& step) {
  return {divide_up(size[0], step[0]), divide_up(size[1], step[1]), divide_up(size[2], step[2])};
}

} // namespace headrace
