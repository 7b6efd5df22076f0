#include "devices/cpu/schedule.h"

#include <algorithm>

namespace headrace::cpu_device {

Schedule::Schedule(std::uint64_t pieces, unsigned members) : shares_(members) {
  std::uint64_t start = 0;
  for (unsigned member = 0; member < members; ++member) {
    shares_[member].next.store(start, std::memory_order_relaxed);
    start += pieces / members + (member < pieces % members ? 1 : 0);
    shares_[member].end = start;
  }
  // The pieces so far may have been much quicker than those to come.
  longest_run_ = std::max<std::uint64_t>(pieces / members / 8, 1);
}

std::optional<Run> Schedule::claim(unsigned& share, std::uint64_t wanted) {
  for (std::size_t tried = 0; tried < shares_.size(); ++tried) {
    auto& [next, end] = shares_[share];
    for (std::uint64_t first = next.load(std::memory_order_relaxed); first < end;) {
      const std::uint64_t left = end - first;
      const std::uint64_t tapered = std::max({left / 2, wanted / 32, std::uint64_t{1}});
      const std::uint64_t last = first + std::min({wanted, longest_run_, tapered, left});
      if (next.compare_exchange_weak(first, last, std::memory_order_relaxed))
        return Run{first, last};
    }
    share = (share + 1) % shares_.size();
  }
  return std::nullopt;
}

std::uint64_t pieces_per_run(std::uint64_t pieces, std::chrono::nanoseconds time) {
  constexpr double run_nanoseconds = 100e3;
  const double count = run_nanoseconds * pieces / std::max<std::int64_t>(time.count(), 1);
  return std::clamp(count, 1.0, 1e18);
}

} // namespace headrace::cpu_device
