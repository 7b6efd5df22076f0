#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

namespace headrace::cpu_device {

/// Neighbouring pieces of a Partition.
struct Run {
  std::uint64_t first;
  std::uint64_t last; ///< One past the end.
};

/// Hands each piece to exactly one member of a team.
///
/// A member starts on the same share at every launch, whose data its cache may still hold, and
/// then helps with the others' shares.
class Schedule {
public:
  Schedule(std::uint64_t pieces, unsigned members);

  /// Up to `wanted` pieces, and fewer near the end of a share so that all members end together.
  /// `share` starts as the member's number, and moves on as shares run out.
  std::optional<Run> claim(unsigned& share, std::uint64_t wanted);

private:
  struct alignas(128) Share {
    std::atomic<std::uint64_t> next;
    std::uint64_t end;
  };

  std::vector<Share> shares_;
  std::uint64_t longest_run_;
};

/// How many pieces to claim, if `pieces` take `time`. A run is long enough to hide the cost of
/// claiming it, and short enough that a faster version soon takes over.
std::uint64_t pieces_per_run(std::uint64_t pieces, std::chrono::nanoseconds time);

} // namespace headrace::cpu_device
