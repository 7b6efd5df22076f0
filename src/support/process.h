#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace headrace {

struct ProcessResult {
  bool succeeded = false;
  std::string output; ///< Both of its streams.
};

/// Runs a program from the PATH in `folder`, with no shell and no input, and waits for it.
/// Throws InputError, naming the Debian `package` to install, if it cannot be started.
ProcessResult run_process(std::vector<std::string> command, const std::filesystem::path& folder,
                          std::string_view package);

} // namespace headrace
