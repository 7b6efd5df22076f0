#pragma once

#include "runtime/gpu_code.h"

namespace headrace::gpu {

/// Compiles one kernel to PTX. Throws InputError or InternalError.
GpuResult generate(const GpuRequest& request);

} // namespace headrace::gpu
