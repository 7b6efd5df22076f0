#pragma once

#include <filesystem>
#include <optional>

namespace headrace {

/// The cores' worth of time, rounded up, that the process's control groups allow it.
/// `root` holds `proc` and `sys`.
std::optional<unsigned> cgroup_core_limit(const std::filesystem::path& root);

/// The cores that the process's affinity and control groups let it keep busy.
unsigned usable_cores();

} // namespace headrace
