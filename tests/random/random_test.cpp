// Random kernels must give the oracle's bits at every width, specialised or not, and as hardware.
// RANDOM_SEEDS=100-5000 runs other seeds, and the HEADRACE_DUMP settings apply.

#include "cli/array.h"
#include "devices/devices.h"
#include "random/random_kernel.h"
#include "random/scalar_oracle.h"
#include "runtime/build.h"
#include "runtime/launch_checks.h"
#include "support/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

namespace headrace::random_kernels {
namespace {

constexpr unsigned seconds_before_hang = 120;

struct Variant {
  unsigned width = 0; ///< 0 for the compiler's choice.
  bool specialised = false;
  std::string cpu;
  std::string device = "cpu";
};

/// Each seed takes every width. They take turns at being specialised, which costs the most.
std::vector<Variant> variants_for(unsigned seed) {
  std::vector<Variant> variants;
  const std::array<unsigned, 7> widths{1, 4, 8, 16, 32, 64, 0};
  variants.reserve(widths.size() + 1);
  for (std::size_t i = 0; i < widths.size(); ++i)
    variants.push_back({widths[i], (seed + i) % 3 == 0, ""});
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    variants.push_back({widths[1 + seed % 6], seed / 6 % 2 == 0, "haswell"});
#endif
  return variants;
}

/// Empty if the variant gives `expected`.
std::string find_fault(const RandomKernel& kernel, const Variant& variant,
                       const Buffers& expected) {
  Settings settings = read_settings();
  settings.devices = {variant.device};
  settings.memory_stalls = 20;
  // A simulator is built much faster with the part that all of them share in the cache.
  if (variant.device == "cpu")
    settings.cache_size = 0;
  settings.simd_width = variant.width;
  settings.specialise = variant.specialised ? Specialise::always : Specialise::never;
  settings.cpu = variant.cpu;
  const Build build = Builder(settings).build(
      {.source = {"k.cl", kernel.source}, .options = {"-w"}}, *open_devices(settings).at(0));
  if (build.status != BuildStatus::success)
    return "it does not build: " + build.log;
  const std::uint64_t width = build.kernels.at(0)->resources().width;
  if (kernel.is_reducible && variant.width != 0 && width != variant.width)
    return fmt::format("its width is {}: {}", width, build.log);

  std::vector<cli::Array> buffers; // These lie between guard pages.
  for (const std::vector<std::uint32_t>& words : kernel.buffers) {
    buffers.emplace_back(*cli::find_element_type(ScalarType::u32), cli::Shape{words.size()});
    std::ranges::copy(std::as_bytes(std::span(words)), buffers.back().element(0));
  }
  std::vector<Argument> arguments;
  for (std::size_t parameter = 0; parameter < buffer_count; ++parameter) {
    const std::span<std::byte> buffer = buffers[kernel.buffer_for(parameter)].bytes();
    arguments.emplace_back(
        BufferArgument{reinterpret_cast<std::uintptr_t>(buffer.data()), buffer.size()});
  }
  arguments.emplace_back(LocalArgument{kernel.scratch_bytes});
  arguments.emplace_back(ValueArgument{std::as_bytes(std::span(&kernel.n, 1))});
  arguments.emplace_back(ValueArgument{std::as_bytes(std::span(&kernel.m, 1))});
  build.kernels[0]->run({kernel.range, arguments});

  for (std::size_t b = 0; b < buffer_count; ++b) {
    const auto* words = reinterpret_cast<const std::uint32_t*>(buffers[b].element(0));
    const auto [wanted, got] = std::mismatch(expected[b].begin(), expected[b].end(), words);
    if (wanted != expected[b].end())
      return fmt::format("word {} of parameter {} is {:#x}, not {:#x}", got - words, b, *got,
                         *wanted);
  }
  return "";
}

/// In a child process, so that a crash or a hang is a fault like any other.
std::string find_fault_apart(const RandomKernel& kernel, const Variant& variant,
                             const Buffers& expected) {
  compiler(); // Loaded once for all children.
  std::array<int, 2> pipe_ends{};
  if (pipe(pipe_ends.data()) != 0)
    return "there is no pipe to be had";
  const pid_t child = fork();
  if (child == 0) {
    alarm(seconds_before_hang);
    std::string fault;
    try {
      fault = find_fault(kernel, variant, expected);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    _exit(write(pipe_ends[1], fault.data(), std::min<std::size_t>(fault.size(), PIPE_BUF)) < 0);
  }
  close(pipe_ends[1]);
  int status = -1;
  waitpid(child, &status, 0);
  std::string fault(PIPE_BUF, '\0');
  fault.resize(read(pipe_ends[0], fault.data(), fault.size()));
  close(pipe_ends[0]);
  return status == 0 ? fault : fmt::format("it ends with: {}", strsignal(WTERMSIG(status)));
}

/// The kernel without each statement that it can lose and still fail, and its fault.
std::string describe_smallest(unsigned seed, const Variant& variant, std::string fault) {
  RandomKernel smallest = make_kernel(seed);
  std::set<int> left_out;
  for (int statement = 0; statement < smallest.statements; ++statement) {
    left_out.insert(statement);
    RandomKernel kernel = make_kernel(seed, left_out);
    if (kernel.source == smallest.source)
      continue;
    if (std::string found = find_fault_apart(kernel, variant, run_scalar(kernel)); !found.empty()) {
      smallest = std::move(kernel);
      fault = std::move(found);
    } else {
      left_out.erase(statement);
    }
  }
  const Range& range = smallest.range;
  return fmt::format(
      "// RANDOM_SEEDS={}: {}\n// {}, width {}, {}, cpu '{}'\n"
      "// global {}, offset {}, local {}, n {}, m {}{}\n{}",
      seed, fault, variant.device, variant.width, variant.specialised ? "specialised" : "general",
      variant.cpu, fmt::join(range.global, ","), fmt::join(range.offset, ","),
      range.local ? fmt::format("{}", fmt::join(*range.local, ",")) : "open", smallest.n,
      smallest.m, smallest.is_aliased ? ", narrow is out" : "", smallest.source);
}

auto seeds(const char* by_default) {
  const char* chosen = std::getenv("RANDOM_SEEDS");
  const std::vector<std::string_view> ends = split(chosen ? chosen : by_default, '-');
  return testing::Range(parse_number<unsigned>(ends.front()).value(),
                        parse_number<unsigned>(ends.back()).value() + 1);
}

using RandomKernels = testing::TestWithParam<unsigned>;

using RandomHardware = testing::TestWithParam<unsigned>;

void check(unsigned seed, const std::vector<Variant>& variants) {
  const RandomKernel kernel = make_kernel(seed);
  const Buffers expected = run_scalar(kernel);
  for (const Variant& variant : variants)
    if (const std::string fault = find_fault_apart(kernel, variant, expected); !fault.empty())
      FAIL() << describe_smallest(seed, variant, fault);
}

TEST_P(RandomKernels, GiveTheSameBitsAtEveryWidth) {
  check(GetParam(), variants_for(GetParam()));
}

TEST_P(RandomHardware, GivesTheSameBitsAsTheCpu) {
  if (!is_small(make_kernel(GetParam()).range))
    GTEST_SKIP() << "its offset is beyond what hardware takes";
  check(GetParam(), {{.device = "cpu"}, {.device = "fpga-rtl"}});
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomKernels, seeds("1-100"), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Seed, RandomHardware, seeds("1-4"), testing::PrintToStringParamName());

} // namespace
} // namespace headrace::random_kernels
