#pragma once

#include "support/error.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace headrace {

/// A new, empty folder, removed with all that it holds. Throws InputError.
class ScratchFolder {
public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "headrace-XXXXXX";
    if (!mkdtemp(name.data()))
      throw InputError("cannot create " + name + ": " + std::generic_category().message(errno));
    path_ = std::filesystem::absolute(name);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

} // namespace headrace
