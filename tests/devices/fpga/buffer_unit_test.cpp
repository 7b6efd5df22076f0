#include "devices/fpga/simulation.h"
#include "devices/fpga/verilator.h"
#include "fpga/units/units.h"
#include "support/settings.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace headrace::fpga_device {
namespace {

using fpga::BufferUnit;

constexpr auto units = std::to_array<BufferUnit>({
    {.reads = true, .bytes = 1, .lines = 64, .ahead = true},
    {.reads = true, .bytes = 64, .lines = 2, .ahead = true},
    {.reads = true, .bytes = 8, .lines = 16},
    {.reads = true, .bytes = 4},
    {.writes = true, .bytes = 2, .ahead = true},
    {.writes = true, .bytes = 64, .ahead = true},
    {.reads = true, .writes = true, .bytes = 4, .lines = 16, .ahead = true},
    {.reads = true, .writes = true, .bytes = 16},
});

struct Request {
  Beat data{};
  std::uint64_t mask = 0;
  std::uint32_t offset = 0;
  std::uint8_t unit = 0;
  bool is_write = false;
  bool is_fence = false; ///< Flushes all units, and then invalidates them.
  bool is_last = false;
};

template <class Field>
std::string define(std::string_view name, Field BufferUnit::* field) {
  std::vector<unsigned> values;
  for (const BufferUnit& unit : units)
    values.insert(values.begin(), unit.*field);
  return fmt::format("`define {} {{32'd{}}}\n", name, fmt::join(values, ", 32'd"));
}

FpgaDesign harness_design() {
  const VerilogFile harness[] = {
#include "unit_harness.inc"
  };
  const std::string macros =
      fmt::format("`define UNITS {}\n", units.size()) + define("READS", &BufferUnit::reads) +
      define("WRITES", &BufferUnit::writes) + define("BYTES", &BufferUnit::bytes) +
      define("LINES", &BufferUnit::lines) + define("AHEAD", &BufferUnit::ahead);
  FpgaDesign design{.top = "unit_harness",
                    .files = {{"macros.v", macros}, harness[0]},
                    .has_memory_port = true,
                    .pipes = {{.port = "requests", .bits = 8 * sizeof(Request)},
                              {.port = "responses", .is_output = true, .bits = 512}},
                    .report = {.clock_mhz = 200}};
  for (const char* module : {"headrace_buffer_unit", "headrace_memory_port", "headrace_control"})
    for (VerilogFile& file : fpga::unit_files(module))
      if (std::ranges::count(design.files, file.name, &VerilogFile::name) == 0)
        design.files.push_back(std::move(file));
  return design;
}

/// Requests, and the responses and memory that they must lead to.
class Script {
public:
  explicit Script(std::size_t buffer_bytes) {
    for (auto& buffer : memory_) {
      buffer.resize(buffer_bytes);
      std::ranges::generate(buffer, [this] { return static_cast<std::byte>(random()); });
    }
    expected_memory_ = memory_;
  }

  void access(std::uint8_t unit, std::uint32_t offset, bool is_write, std::uint64_t mask = ~0ULL) {
    const unsigned bytes = units[unit].bytes;
    Request request{.mask = mask, .offset = offset, .unit = unit, .is_write = is_write};
    std::byte* word = &expected_memory_[unit][offset - offset % bytes];
    for (unsigned i = 0; i < bytes; ++i) {
      request.data[i] = is_write ? static_cast<std::byte>(random()) : word[i];
      if ((mask >> i & 1) != 0)
        word[i] = request.data[i];
    }
    if (!is_write)
      expected_responses_.push_back(request.data);
    requests_.push_back(request);
  }

  void fence() { requests_.push_back({.is_fence = true}); }

  /// Returns the cycles.
  std::uint64_t run(unsigned stall_percent) {
    requests_.push_back({.is_fence = true, .is_last = true});
    Pipe requests("requests", sizeof(Request), requests_.size());
    Pipe responses("responses", sizeof(Beat), 2);
    for (const Request& request : requests_)
      requests.push(&request);

    AddressSpace space;
    std::vector<std::uint32_t> registers(4);
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      const std::uint64_t address = space.map(memory_[unit], "a buffer");
      registers.insert(registers.end(), {static_cast<std::uint32_t>(address),
                                         static_cast<std::uint32_t>(address >> 32),
                                         static_cast<std::uint32_t>(memory_[unit].size())});
    }

    const Settings settings = read_settings();
    const FpgaDesign design = harness_design();
    const auto model = load_model(design, false, {settings.cache_dir, settings.cache_size});
    const std::array pipes{&requests, &responses};
    const Signature signature;
    Simulation simulation({design, signature, *model, pipes, space, {}, stall_percent, {}},
                          registers);
    std::vector<Beat> got;
    while (!simulation.is_done() && simulation.cycles() < 1000 * requests_.size()) {
      simulation.start_cycle();
      simulation.finish_cycle();
      if (responses.size() > 0 && random() % 100 >= stall_percent) {
        responses.peek(&got.emplace_back());
        responses.pop();
      }
    }
    for (; responses.size() > 0; responses.pop())
      responses.peek(&got.emplace_back());

    EXPECT_TRUE(simulation.is_done());
    EXPECT_TRUE(got == expected_responses_);
    EXPECT_TRUE(memory_ == expected_memory_);
    return simulation.cycles();
  }

  std::mt19937_64 random{7}; // NOLINT(bugprone-random-generator-seed): runs must repeat.

private:
  std::vector<Request> requests_;
  std::vector<Beat> expected_responses_;
  std::array<std::vector<std::byte>, units.size()> memory_;
  std::array<std::vector<std::byte>, units.size()> expected_memory_;
};

void stream_at_a_word_a_cycle(std::uint8_t unit) {
  constexpr unsigned words = 3000;
  const BufferUnit& kind = units[unit];
  Script script(words * kind.bytes);
  for (unsigned i = 0; i < words; ++i) {
    if (kind.reads)
      script.access(unit, i * kind.bytes, false);
    if (kind.writes)
      script.access(unit, i * kind.bytes, true);
  }
  const unsigned ways = kind.reads + kind.writes;
  // Filling a line takes the cache's write port for a cycle.
  const unsigned fills = ways == 2 ? words * kind.bytes / 64 : 0;
  EXPECT_LE(script.run(0), ways * (words + MemoryModel::latency + 32) + fills) << +unit;
}

void access_at_random(unsigned stall_percent) {
  constexpr std::uint32_t size = 9 * 1024 + 64;
  Script script(size);
  auto& random = script.random;
  std::array<std::uint32_t, units.size()> offsets{};
  for (int run = 0; run < 1500; ++run) {
    const std::uint8_t unit = random() % units.size();
    const BufferUnit& kind = units[unit];
    const auto strides = std::to_array<std::uint32_t>(
        {0, kind.bytes, kind.bytes, 64, 1024, size - kind.bytes, static_cast<unsigned>(random())});
    const std::uint32_t stride = strides[random() % strides.size()] % size;
    for (unsigned count = random() % 24; count > 0; --count) {
      offsets[unit] = (offsets[unit] + stride) % size;
      script.access(unit, offsets[unit], kind.writes && (!kind.reads || random() % 2 == 0),
                    random());
    }
    if (random() % 100 == 0)
      script.fence();
  }
  script.run(stall_percent);
}

// One test, since each process would otherwise build the simulator.
TEST(BufferUnits, ServeStreamsAtFullRateAndRandomAccessesInOrder) {
  for (std::size_t unit = 0; unit < units.size(); ++unit)
    if (units[unit].ahead)
      stream_at_a_word_a_cycle(unit);
  for (const unsigned stall_percent : {0, 30, 80})
    access_at_random(stall_percent);
}

} // namespace
} // namespace headrace::fpga_device
