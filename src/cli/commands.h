#pragma once

#include "cli/output.h"
#include "runtime/fpga_design.h"
#include "runtime/gpu_code.h"
#include "support/settings.h"

#include <cstdint>
#include <string>
#include <vector>

// Each command throws InputError for a fault in its input.

namespace headrace::cli {

struct SourceOptions {
  std::string file;
  std::vector<std::string> macros;
  std::vector<std::string> include_folders;
  std::string build_options;
};

struct LaunchOptions {
  std::string kernel; ///< Empty for the only one.
  std::vector<std::uint64_t> global;
  std::vector<std::uint64_t> local;
  std::vector<std::string> arguments;
};

struct RunOptions {
  SourceOptions source;
  std::vector<LaunchOptions> launches; ///< They run at the same time.
};

struct BuildOptions {
  SourceOptions source;
  std::string target;
  std::string folder;
  unsigned gpu_architecture = newest_gpu_architecture;
  FpgaRequest hardware; ///< Without a kernel.
  bool synthesises = false;
};

void devices_command(const Settings& settings, const Output& output);

/// Uses the first of the devices.
void run_command(const RunOptions& options, Settings settings, const Output& output);

void build_command(const BuildOptions& options, Settings settings, const Output& output);

/// Replaces this process with the program, which inherits the settings in the environment.
[[noreturn]] void exec_command(std::vector<std::string> command, const Settings& settings);

} // namespace headrace::cli
