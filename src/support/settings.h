#pragma once

#include "support/dump.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace headrace {

/// When a kernel is compiled again for the sizes and arguments that it is launched with.
enum class Specialise { background, never, always };

/// The HEADRACE_* settings. A default-constructed value has no cache and no dump.
struct Settings {
  std::vector<std::string> devices; ///< Empty for the real ones.
  unsigned threads = 1;
  unsigned simd_width = 0; ///< 0 to choose for each kernel.
  unsigned spill_threshold = 16;
  std::string cpu; ///< Empty for the host's processor.
  Specialise specialise = Specialise::background;
  Dump dump;
  std::filesystem::path cache_dir;
  std::uint64_t cache_size = 0;
};

/// Reads the environment. Throws InputError, naming the variable, for a bad value.
Settings read_settings();

} // namespace headrace
