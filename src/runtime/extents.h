#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace headrace {

/// The bytes from `begin` up to `end`.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Extent&) const = default;
};

/// A set of bytes, as the fewest extents that cover it.
class Extents {
public:
  void add(Extent extent);
  void remove(Extent extent);
  [[nodiscard]] bool covers(Extent extent) const;
  /// The parts of `extent` that are in the set, in order.
  [[nodiscard]] std::vector<Extent> within(Extent extent) const;

private:
  std::map<std::size_t, std::size_t> begins_; ///< By end.
};

} // namespace headrace
