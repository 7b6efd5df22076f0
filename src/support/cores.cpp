#include "support/cores.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <sched.h>
#include <string>

namespace headrace {
namespace {

namespace fs = std::filesystem;

/// A group without a limit has the quota "max" in version 2, and -1 in version 1.
std::optional<unsigned> limit_of(const fs::path& group, bool version_2) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (version_2) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0)
    return std::nullopt;
  return (quota + period - 1) / period;
}

} // namespace

std::optional<unsigned> cgroup_core_limit(const fs::path& root) {
  std::optional<unsigned> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    const bool version_2 = controllers.empty();
    if (!version_2 && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    const fs::path mount = root / "sys/fs/cgroup" / controllers;
    for (fs::path path = fs::path(group).relative_path();; path = path.parent_path()) {
      if (const std::optional<unsigned> limit = limit_of(mount / path, version_2))
        least = std::min(*limit, least.value_or(*limit));
      if (path.empty())
        break;
    }
  }
  return least;
}

unsigned usable_cores() {
  std::array<cpu_set_t, 8> affinity{}; // One set holds only 1,024 cores.
  sched_getaffinity(0, sizeof affinity, affinity.data());
  const unsigned cores = std::max(1, CPU_COUNT_S(sizeof affinity, affinity.data()));
  return std::min(cores, cgroup_core_limit("/").value_or(cores));
}

} // namespace headrace
