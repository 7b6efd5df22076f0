#pragma once

#include "devices/fpga/axi.h"

#include <deque>
#include <optional>

namespace headrace::fpga_device {

/// Holds a master to the rules of AXI4 for bursts of whole beats at rising addresses.
class AxiChecker {
public:
  /// Takes each cycle in turn. Throws InternalError, naming the rule that is broken.
  void check(const AxiMaster& master, const AxiSlave& slave);

private:
  std::optional<AxiAddress> waiting_read_;
  std::optional<AxiAddress> waiting_write_;
  std::optional<AxiWriteBeat> waiting_beat_;
  // Either the address or the data of a write may come first.
  std::deque<std::uint32_t> announced_lengths_;
  std::deque<std::uint32_t> sent_lengths_;
  std::uint32_t beats_sent_ = 0;
};

} // namespace headrace::fpga_device
