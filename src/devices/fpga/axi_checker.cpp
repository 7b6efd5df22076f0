#include "devices/fpga/axi_checker.h"

#include "support/error.h"

#include <fmt/core.h>

#include <utility>

namespace headrace::fpga_device {
namespace {

constexpr std::uint64_t page_bytes = 4096;
constexpr std::uint32_t incrementing = 1;

void require(bool holds, std::string_view channel, std::string_view fault) {
  if (!holds)
    throw InternalError(fmt::format("the design breaks a rule of AXI: {} {}", channel, fault));
}

/// Returns whether a transfer takes place.
template <class Signals>
bool check_handshake(std::string_view channel, const Signals& now, bool ready,
                     std::optional<Signals>& waiting) {
  require(!waiting || *waiting == now, channel, "changed while it waited");
  waiting.reset();
  if (now.valid && !ready)
    waiting = now;
  return now.valid && ready;
}

void check_burst(std::string_view channel, const AxiAddress& burst) {
  require(burst.burst == incrementing && (1U << burst.size) == beat_bytes &&
              burst.address % beat_bytes == 0,
          channel, "is not a burst of whole beats at rising addresses");
  require(burst.address % page_bytes + (burst.length + 1) * beat_bytes <= page_bytes, channel,
          "crosses a 4 KiB boundary");
}

} // namespace

void AxiChecker::check(const AxiMaster& master, const AxiSlave& slave) {
  if (check_handshake("AR", master.ar, slave.arready, waiting_read_))
    check_burst("AR", master.ar);
  if (check_handshake("AW", master.aw, slave.awready, waiting_write_)) {
    check_burst("AW", master.aw);
    announced_lengths_.push_back(master.aw.length);
  }
  if (check_handshake("W", master.w, slave.wready, waiting_beat_)) {
    if (master.w.last)
      sent_lengths_.push_back(std::exchange(beats_sent_, 0));
    else
      ++beats_sent_;
  }

  if (announced_lengths_.empty())
    return;
  const std::uint32_t length = announced_lengths_.front();
  require(sent_lengths_.empty() ? beats_sent_ <= length : sent_lengths_.front() == length, "W",
          "does not mark the last beat of its burst");
  if (!sent_lengths_.empty()) {
    announced_lengths_.pop_front();
    sent_lengths_.pop_front();
  }
}

} // namespace headrace::fpga_device
