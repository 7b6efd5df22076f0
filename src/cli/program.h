#pragma once

#include "cli/commands.h"
#include "runtime/compiler.h"
#include "runtime/device.h"

#include <string>

namespace headrace::cli {

/// The executable in a file of OpenCL C or in a program binary. Prints the compiler's messages,
/// and throws InputError if there is no kernel to be had.
Module load_program(const SourceOptions& options, const Settings& settings, const Device& device);

/// Throws the InputError that follows a log with errors in it.
[[noreturn]] void fail_build(const SourceOptions& options);

} // namespace headrace::cli
