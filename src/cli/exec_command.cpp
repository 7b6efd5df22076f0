#include "cli/commands.h"
#include "devices/devices.h"
#include "runtime/compiler_library.h"
#include "support/error.h"

#include <fmt/core.h>

#include <cstdlib>
#include <system_error>
#include <unistd.h>

namespace headrace::cli {

void exec_command(std::vector<std::string> command, const Settings& settings) {
  setenv("HEADRACE_DEVICES", open_devices(settings).at(0)->info().id.c_str(), 1);
  setenv("HEADRACE_ANY_DEVICE_TYPE", "1", 0);

  // Debian's loader takes the first for the only library to load. The loader that comes with CUDA
  // loads the second, and looks for no others, as the first is not a folder.
  const std::filesystem::path library = library_folder() / "libheadrace.so";
  setenv("OCL_ICD_VENDORS", library.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", library.c_str(), 1);

  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  throw InputError(
      fmt::format("cannot run {}: {}", command[0], std::generic_category().message(errno)));
}

} // namespace headrace::cli
