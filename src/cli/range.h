#pragma once

#include "cli/commands.h"
#include "cli/kernel_arguments.h"
#include "runtime/device.h"

#include <span>

namespace headrace::cli {

/// The range that the options ask for. Without --global it has a work-item for each element of the
/// first result, or else of the first buffer. Throws InputError if the device cannot run it.
Range make_range(const LaunchOptions& options, const Signature& kernel,
                 std::span<const KernelArgument> arguments, const KernelResources& resources);

} // namespace headrace::cli
