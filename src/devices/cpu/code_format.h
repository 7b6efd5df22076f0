#pragma once

#include "runtime/cpu_code.h"

#include <optional>
#include <string>
#include <string_view>

// How the disk cache holds machine code.

namespace headrace::cpu_device {

/// All of a request that its code depends on, but for the bitcode, as bytes for a key.
std::string describe_request(const CpuRequest& request);

/// The code and the log of a result that has code.
std::string write_code(const CpuResult& result);
std::optional<CpuResult> read_code(std::string_view bytes);

} // namespace headrace::cpu_device
