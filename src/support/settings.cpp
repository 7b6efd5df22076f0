#include "support/settings.h"

#include "support/cores.h"
#include "support/error.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

namespace headrace {
namespace {

template <class Value, std::size_t count>
using Choices = std::array<std::pair<std::string_view, Value>, count>;

constexpr Choices<bool, 2> switches{{{"0", false}, {"1", true}}};

constexpr Choices<Specialise, 3> specialise_modes{{{"background", Specialise::background},
                                                   {"never", Specialise::never},
                                                   {"always", Specialise::always}}};

constexpr Choices<DumpKind, 6> dump_kinds{{{"source", DumpKind::source},
                                           {"log", DumpKind::log},
                                           {"ir", DumpKind::ir},
                                           {"cfg", DumpKind::cfg},
                                           {"cfg-only", DumpKind::cfg_only},
                                           {"asm", DumpKind::assembly}}};

template <class Value, std::size_t count>
Value choice(std::string_view text, const Choices<Value, count>& choices) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : choices) {
    if (name == text)
      return value;
    names.push_back(name);
  }
  throw InputError(fmt::format("one of {}", fmt::join(names, ", ")));
}

unsigned number(std::string_view text, unsigned least, unsigned most) {
  const std::optional<unsigned> value = parse_number<unsigned>(text);
  if (!value || *value < least || *value > most)
    throw InputError(fmt::format("a number from {} to {}", least, most));
  return *value;
}

unsigned width(std::string_view text) {
  const unsigned value = parse_number<unsigned>(text).value_or(0);
  if (!std::has_single_bit(value) || value > 64)
    throw InputError("a power of two from 1 to 64");
  return value;
}

std::uint64_t byte_count(std::string_view text) {
  const std::size_t unit = std::string_view("KMG").find(text.back());
  const unsigned shift = unit == std::string_view::npos ? 0 : 10 * (unit + 1);
  const auto count = parse_number<std::uint64_t>(text.substr(0, text.size() - (shift ? 1 : 0)));
  if (!count || *count > UINT64_MAX >> shift)
    throw InputError("a number of bytes, which may end in K, M or G");
  return *count << shift;
}

std::string_view environment(const char* variable) {
  const char* text = std::getenv(variable);
  return text ? text : "";
}

/// As the XDG Base Directory Specification has it, a relative path does not count.
std::filesystem::path default_cache_dir() {
  if (const std::filesystem::path cache = environment("XDG_CACHE_HOME"); cache.is_absolute())
    return cache / "headrace";
  if (const std::filesystem::path home = environment("HOME"); home.is_absolute())
    return home / ".cache/headrace";
  return {};
}

constexpr auto table = std::to_array<Setting>({
    {"HEADRACE_DEVICES", "LIST", "the real ones",
     "The devices that the platform shows, in order, with commas between them",
     [](std::string_view text, Settings& settings) {
       for (const std::string_view name : split(text, ','))
         settings.devices.emplace_back(name);
     }},
    {"HEADRACE_ANY_DEVICE_TYPE", "BIT", "0",
     "1 gives a program the devices whatever type it asks for, as `headrace exec` does",
     [](std::string_view text, Settings& settings) {
       settings.any_device_type = choice(text, switches);
     }},
    {"HEADRACE_THREADS", "N", "the cores that affinity and cgroups allow",
     "The threads that run a kernel, up to 4096",
     [](std::string_view text, Settings& settings) { settings.threads = number(text, 1, 4096); }},
    {"HEADRACE_SIMD_WIDTH", "N", "chosen for each kernel",
     "The work-items that run together: a power of two from 1 to 64",
     [](std::string_view text, Settings& settings) { settings.simd_width = width(text); }},
    {"HEADRACE_SPILL_THRESHOLD", "N", "24",
     "A chosen width is halved when more vector registers than this spill",
     [](std::string_view text, Settings& settings) {
       settings.spill_threshold = number(text, 0, 1000000);
     }},
    {"HEADRACE_CPU", "NAME", "the host's",
     "The processor to generate code for, as LLVM names it, such as `haswell`",
     [](std::string_view text, Settings& settings) { settings.cpu = text; }},
    {"HEADRACE_SPECIALISE", "WHEN", "`background`",
     "When to compile a kernel for its sizes and integer arguments: in the `background` once it "
     "has run long enough, `never`, or `always` before it runs",
     [](std::string_view text, Settings& settings) {
       settings.specialise = choice(text, specialise_modes);
     }},
    {"HEADRACE_MEMORY_STALLS", "PERCENT", "0",
     "How often each channel of `fpga-rtl`'s memory stalls at random, up to 90; the design's "
     "registers then also start with random values",
     [](std::string_view text, Settings& settings) {
       settings.memory_stalls = number(text, 0, 90);
     }},
    {"HEADRACE_PIPE_PATIENCE", "MS", "10000",
     "The milliseconds that kernels wait on a pipe for a kernel that has not been launched",
     [](std::string_view text, Settings& settings) {
       settings.pipe_patience = std::chrono::milliseconds(number(text, 0, 1000000000));
     }},
    {"HEADRACE_WAVEFORM", "DIR", "none",
     "A folder in which `fpga-rtl` writes KERNEL.vcd for each kernel's latest launch",
     [](std::string_view text, Settings& settings) { settings.waveform_dir = text; }},
    {"HEADRACE_DUMP", "DIR", "none",
     "A folder for the compiler's intermediate results; the cache is then not used",
     [](std::string_view text, Settings& settings) { settings.dump.folder = text; }},
    {"HEADRACE_DUMP_KINDS", "LIST", "all",
     "What to dump, with commas between: `source`, `log`, `ir` at each stage, `cfg` as .dot, "
     "`cfg-only` without instructions, `asm`",
     [](std::string_view text, Settings& settings) {
       settings.dump.kinds.clear();
       for (const std::string_view name : split(text, ','))
         settings.dump.kinds.insert(choice(name, dump_kinds));
     }},
    {"HEADRACE_CACHE_DIR", "DIR", "`$XDG_CACHE_HOME/headrace` or `~/.cache/headrace`",
     "Where compiled programs are kept",
     [](std::string_view text, Settings& settings) { settings.cache_dir = text; }},
    {"HEADRACE_CACHE_SIZE", "BYTES", "`512M`",
     "The most that the cache holds, which may end in K, M or G; 0 turns it off",
     [](std::string_view text, Settings& settings) { settings.cache_size = byte_count(text); }},
});

} // namespace

std::string Setting::flag() const {
  std::string name = variable + std::string_view("HEADRACE_").size();
  std::ranges::transform(name, name.begin(), [](char c) { return c == '_' ? '-' : c | 0x20; });
  return "--" + name;
}

std::span<const Setting> settings_table() {
  return table;
}

std::string settings_manual() {
  std::string text = "| Variable | Flag | Meaning | Default |\n|---|---|---|---|\n";
  for (const Setting& setting : table) {
    text += fmt::format("| `{}` | `{} {}` | {} | {} |\n", setting.variable, setting.flag(),
                        setting.value, setting.help, setting.by_default);
  }
  return text;
}

Settings read_settings() {
  Settings settings;
  settings.threads = usable_cores();
  settings.cache_dir = default_cache_dir();
  settings.cache_size = std::uint64_t{512} << 20;
  for (const auto& [name, kind] : dump_kinds)
    settings.dump.kinds.insert(kind);

  for (const Setting& setting : table) {
    const std::string_view text = environment(setting.variable);
    try {
      if (!text.empty())
        setting.parse(text, settings);
    } catch (const InputError& wanted) {
      throw InputError(
          fmt::format("{} is '{}', but must be {}", setting.variable, text, wanted.what()));
    }
  }
  return settings;
}

} // namespace headrace
