#pragma once

#include "devices/gpu/driver.h"
#include "devices/gpu/ptx_generator.h"
#include "runtime/device.h"

namespace headrace::gpu_device {

/// The device that runs our PTX through `driver`.
std::shared_ptr<Device> open(const Settings& settings, std::shared_ptr<Driver> driver,
                             Generate generate = generate_with_llvm);

} // namespace headrace::gpu_device
