#pragma once

#include "support/dump.h"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headrace {

/// When a kernel is compiled again for the sizes and arguments that it is launched with.
enum class Specialise { background, never, always };

/// The HEADRACE_* settings. A default-constructed value has no cache and no dump.
struct Settings {
  std::vector<std::string> devices; ///< Empty for the real ones.
  /// Whether a program that asks for any one type of device is given those of every type.
  bool any_device_type = false;
  unsigned threads = 1;
  unsigned simd_width = 0; ///< 0 to choose for each kernel.
  unsigned spill_threshold = 24;
  std::string cpu; ///< Empty for the host's processor.
  Specialise specialise = Specialise::background;
  unsigned memory_stalls = 0; ///< In percent.
  std::chrono::milliseconds pipe_patience{10000};
  std::filesystem::path waveform_dir; ///< Empty for no waveforms.
  Dump dump;
  std::filesystem::path cache_dir;
  std::uint64_t cache_size = 0;
};

/// One row of the table from which the variables, the flags and the manual's page all come.
struct Setting {
  const char* variable;
  std::string_view value; ///< What it takes, such as "N".
  std::string_view by_default;
  std::string_view help;
  /// Throws InputError with what the text should have been.
  void (*parse)(std::string_view text, Settings& settings);

  /// The command line's name for it: --simd-width for HEADRACE_SIMD_WIDTH.
  [[nodiscard]] std::string flag() const;
};

std::span<const Setting> settings_table();

/// The table in Markdown.
std::string settings_manual();

/// Reads the environment. Throws InputError, naming the variable, for a bad value.
Settings read_settings();

} // namespace headrace
