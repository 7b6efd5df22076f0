#pragma once

#include "devices/gpu/cuda_library.h"
#include "devices/gpu/driver.h"

namespace headrace::gpu_device {

/// The first GPU that the library shows. Nothing is created on it until it is used.
/// Throws InputError, saying why, if there is none that can run our code.
std::shared_ptr<Driver> open_cuda_driver(const cuda::Library& library);

} // namespace headrace::gpu_device
