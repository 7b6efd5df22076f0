#pragma once

#include "devices/fpga/address_space.h"
#include "devices/fpga/axi.h"

#include <deque>
#include <random>

namespace headrace::fpga_device {

/// The memory behind a design: `latency` cycles from an address to its first beat or its
/// acknowledgement, and a beat a cycle each way.
///
/// It reads as early and writes as late as AXI allows, so a design that reads what it has written
/// without waiting for the acknowledgement gets the old value.
class MemoryModel {
public:
  static constexpr std::uint64_t latency = 64;

  /// Each channel stalls in `stall_percent` of the cycles, the same ones in every run.
  MemoryModel(AddressSpace& space, unsigned stall_percent)
      : space_(space), stall_percent_(stall_percent) {}

  /// Ends a cycle that had these signals, and sets `slave` for the next one.
  void advance(const AxiMaster& master, AxiSlave& slave);

  [[nodiscard]] bool is_idle() const { return reads_.empty() && writes_.empty() && beats_.empty(); }

private:
  struct ReadBeat {
    std::uint64_t due;
    Beat data;
    bool is_last;
  };
  struct Write {
    std::uint64_t due;
    AxiAddress burst;
  };

  bool proceeds() { return stall_percent_ == 0 || random_() % 100 >= stall_percent_; }
  void offer_read(AxiSlave& slave);
  void acknowledge_write(AxiSlave& slave);

  AddressSpace& space_;
  unsigned stall_percent_;
  std::minstd_rand random_{1}; // NOLINT(bugprone-random-generator-seed): runs must repeat.
  std::uint64_t cycle_ = 0;
  std::deque<ReadBeat> reads_;
  std::deque<Write> writes_;
  std::deque<AxiWriteBeat> beats_;
};

} // namespace headrace::fpga_device
