#include "runtime/extents.h"

#include <algorithm>

namespace headrace {

void Extents::add(Extent extent) {
  if (extent.size() == 0)
    return;
  auto touching = begins_.lower_bound(extent.begin);
  while (touching != begins_.end() && touching->second <= extent.end) {
    extent = {std::min(extent.begin, touching->second), std::max(extent.end, touching->first)};
    touching = begins_.erase(touching);
  }
  begins_.emplace(extent.end, extent.begin);
}

void Extents::remove(Extent extent) {
  for (Extent part : within(extent)) {
    const auto holder = begins_.lower_bound(part.end);
    const Extent whole{holder->second, holder->first};
    begins_.erase(holder);
    add({whole.begin, part.begin});
    add({part.end, whole.end});
  }
}

bool Extents::covers(Extent extent) const {
  const auto holder = begins_.lower_bound(extent.end);
  return holder != begins_.end() && holder->second <= extent.begin;
}

std::vector<Extent> Extents::within(Extent extent) const {
  std::vector<Extent> parts;
  for (auto held = begins_.upper_bound(extent.begin);
       extent.size() != 0 && held != begins_.end() && held->second < extent.end; ++held)
    parts.push_back({std::max(extent.begin, held->second), std::min(extent.end, held->first)});
  return parts;
}

} // namespace headrace
