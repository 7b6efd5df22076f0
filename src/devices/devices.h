#pragma once

#include "runtime/device.h"
#include "support/settings.h"

#include <memory>
#include <vector>

namespace headrace {

/// The devices that `settings` lists, in order. It starts no thread and does not load LLVM.
/// Throws InputError for an unknown name.
std::vector<std::shared_ptr<Device>> open_devices(const Settings& settings);

} // namespace headrace
