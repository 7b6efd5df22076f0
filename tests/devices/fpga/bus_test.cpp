#include "devices/fpga/axi_checker.h"
#include "devices/fpga/memory_model.h"
#include "support/throws_input_error.h"

#include <gmock/gmock.h>

namespace headrace::fpga_device {
namespace {

constexpr AxiSlave ready{.arready = 1, .awready = 1, .wready = 1};
constexpr AxiSlave busy{};

AxiAddress burst(std::uint64_t address, std::uint32_t beats) {
  return {.address = address, .valid = 1, .length = beats - 1, .size = 6, .burst = 1};
}

std::string verdict(std::initializer_list<std::pair<AxiMaster, AxiSlave>> cycles) try {
  AxiChecker checker;
  for (const auto& [master, slave] : cycles)
    checker.check(master, slave);
  return "legal";
} catch (const InternalError& error) {
  return std::string(error.what()).substr(sizeof "the design breaks a rule of AXI:");
}

TEST(AxiChecker, WantsStableSignalsWhileTheyWait) {
  const AxiMaster read{.ar = burst(0, 1)};
  EXPECT_EQ(verdict({{read, busy}, {read, ready}, {{}, ready}}), "legal");
  EXPECT_EQ(verdict({{read, busy}, {{}, ready}}), "AR changed while it waited");
  EXPECT_EQ(verdict({{{.aw = burst(0, 1)}, busy}, {{.aw = burst(64, 1)}, busy}}),
            "AW changed while it waited");
  EXPECT_EQ(verdict({{{.w = {.valid = 1}}, busy}, {{.w = {.strobes = 1, .valid = 1}}, busy}}),
            "W changed while it waited");
}

TEST(AxiChecker, KeepsBurstsAlignedAndInsideAPage) {
  EXPECT_EQ(verdict({{{.ar = burst(4096 - 128, 2)}, ready}}), "legal");
  EXPECT_EQ(verdict({{{.ar = burst(4096 - 128, 3)}, ready}}), "AR crosses a 4 KiB boundary");
  EXPECT_EQ(verdict({{{.aw = burst(4, 1)}, ready}}),
            "AW is not a burst of whole beats at rising addresses");
}

TEST(AxiChecker, CountsTheBeatsOfAWrite) {
  const AxiMaster address{.aw = burst(0, 2)};
  const AxiMaster beat{.w = {.valid = 1}};
  const AxiMaster last{.w = {.valid = 1, .last = 1}};
  const std::string fault = "W does not mark the last beat of its burst";
  EXPECT_EQ(verdict({{beat, ready}, {last, ready}, {address, ready}}), "legal");
  EXPECT_EQ(verdict({{address, ready}, {last, ready}}), fault);
  EXPECT_EQ(verdict({{address, ready}, {beat, ready}, {beat, ready}}), fault);
}

TEST(MemoryModel, AnswersAfter64CyclesAndThenEachCycle) {
  std::vector<std::byte> bytes(256);
  AddressSpace space;
  MemoryModel memory(space, 0);
  AxiSlave slave = ready;
  memory.advance({.ar = burst(space.map(bytes, "it"), 3)}, slave);
  std::vector<int> beats;
  for (int cycle = 1; cycle < 100; ++cycle) {
    if (slave.rvalid)
      beats.push_back(cycle);
    memory.advance({.rready = 1}, slave);
  }
  EXPECT_THAT(beats, testing::ElementsAre(64, 65, 66));
}

TEST(AddressSpace, NamesTheBufferThatIsOverrun) {
  std::vector<std::byte> bytes(200);
  AddressSpace space;
  const std::uint64_t whole = space.map(bytes, "argument 'a'");
  EXPECT_EQ(space.map(std::span(bytes).subspan(64, 8), "argument 'b'"), whole + 64);
  const std::uint64_t skewed = space.map(std::span(bytes).subspan(4, 70), "argument 'c'");

  space.write(skewed + 64, {.data = {std::byte{9}}, .strobes = 1});
  EXPECT_EQ(space.read(whole + 64)[4], std::byte{9});
  EXPECT_THAT(
      [&] { space.write(skewed + 64, {.strobes = 0x40}); },
      throws_input_error("the kernel writes at byte 70 of argument 'c', which has 70 bytes"));
  EXPECT_THAT(
      [&] { return space.read(skewed + 128); },
      throws_input_error("the kernel reads at byte 128 of argument 'c', which has 70 bytes"));
}

} // namespace
} // namespace headrace::fpga_device
