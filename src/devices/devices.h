#pragma once

#include "runtime/device.h"
#include "support/settings.h"

#include <memory>
#include <vector>

namespace headrace {

/// The devices that `settings` lists, in order. It does not load LLVM, and only NVIDIA's driver
/// starts a thread.
/// Throws InputError for an unknown name, or a listed device that the machine lacks.
std::vector<std::shared_ptr<Device>> open_devices(const Settings& settings);

} // namespace headrace
