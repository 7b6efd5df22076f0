#pragma once

#include "frontend/frontend.h"

#include <string>
#include <vector>

namespace headrace::frontend {

using Options = std::vector<std::string>;

/// For a file named k.cl, in the dialect of a device with doubles and all atomics.
CompileRequest request_for(std::string source, Options options = {});

/// These two throw the log of a failure.
std::string object_of(std::string source, Options options = {});
Module executable_of(std::string source, Options options = {});

/// The module that load_kernel gives for the kernel `k`, as text. Throws if it is not valid.
std::string loaded_ir(std::string source, Options options = {}, LoadOptions load = {});

} // namespace headrace::frontend
