#pragma once

#include "cli/commands.h"
#include "runtime/compiler.h"

#include <nlohmann/json.hpp>

#include <map>

namespace headrace::cli {

/// What `build` makes of a program for one target.
struct BuildProducts {
  std::map<std::string, std::string> files;
  std::string text;
  Json report = Json::object();
};

/// PTX, and what ptxas says of it where that is installed. Throws InputError on an error.
BuildProducts build_for_gpu(const Module& module, const BuildOptions& options,
                            const Settings& settings);

/// Verilog and kernel.xml. Prints the compiler's messages, and throws InputError on an error.
BuildProducts build_for_fpga(const Module& module, const BuildOptions& options,
                             const Settings& settings);

} // namespace headrace::cli
