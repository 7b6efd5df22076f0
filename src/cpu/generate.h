#pragma once

#include "runtime/cpu_code.h"

namespace headrace::cpu {

/// Compiles one version of one kernel. Throws InputError or InternalError.
CpuResult generate(const CpuRequest& request);

} // namespace headrace::cpu
