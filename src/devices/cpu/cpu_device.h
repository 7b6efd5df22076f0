#pragma once

#include "devices/cpu/code_generator.h"
#include "runtime/device.h"
#include "support/settings.h"

#include <memory>

namespace headrace::cpu_device {

/// The device that runs vector code on all of the host's cores.
std::shared_ptr<Device> open(const Settings& settings, Generate generate = generate_with_llvm);

} // namespace headrace::cpu_device
