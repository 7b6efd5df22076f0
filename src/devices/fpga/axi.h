#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The signals of a design's memory port in one cycle. Each starts on a 32-bit word.

namespace headrace::fpga_device {

constexpr std::size_t beat_bytes = 64;
using Beat = std::array<std::byte, beat_bytes>;

struct AxiAddress {
  std::uint64_t address = 0;
  std::uint32_t valid = 0;
  std::uint32_t length = 0; ///< The beats, less one.
  std::uint32_t size = 0;
  std::uint32_t burst = 0;

  bool operator==(const AxiAddress&) const = default;
};

struct AxiWriteBeat {
  Beat data{};
  std::uint64_t strobes = 0;
  std::uint32_t valid = 0;
  std::uint32_t last = 0;

  bool operator==(const AxiWriteBeat&) const = default;
};

/// What the design drives.
struct AxiMaster {
  AxiAddress ar;
  AxiAddress aw;
  AxiWriteBeat w;
  std::uint32_t rready = 0;
  std::uint32_t bready = 0;
};

/// What the memory drives.
struct AxiSlave {
  Beat rdata{};
  std::uint32_t rvalid = 0;
  std::uint32_t rlast = 0;
  std::uint32_t arready = 0;
  std::uint32_t awready = 0;
  std::uint32_t wready = 0;
  std::uint32_t bvalid = 0;
};

} // namespace headrace::fpga_device
