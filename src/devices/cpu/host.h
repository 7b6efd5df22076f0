#pragma once

#include "runtime/device.h"

#include <string>

namespace headrace::cpu_device {

/// The most work-items in a group.
constexpr std::uint64_t max_group_size = 4096;

/// The host's processor as a device with this many threads.
DeviceInfo describe_host(unsigned threads);

/// Differs between processors that could be given different code.
std::string host_identity();

} // namespace headrace::cpu_device
