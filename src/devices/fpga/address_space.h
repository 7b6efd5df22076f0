#pragma once

#include "devices/fpga/axi.h"

#include <span>
#include <string>
#include <vector>

namespace headrace::fpga_device {

/// The host's buffers as a design sees them. Their addresses do not depend on the host's, so
/// bursts, and with them cycle counts, are the same in every run.
class AddressSpace {
public:
  /// Returns the address of `bytes`. `name` is how messages speak of them.
  std::uint64_t map(std::span<std::byte> bytes, std::string name);

  // Bytes past the end of a buffer read as 0. Both throw InputError for a beat outside all buffers.
  [[nodiscard]] Beat read(std::uint64_t address) const;
  void write(std::uint64_t address, const AxiWriteBeat& beat);

private:
  struct Window {
    std::uint64_t address;
    std::span<std::byte> bytes;
    std::string name;
  };

  /// What the buffers hold of the beat at `address`.
  [[nodiscard]] std::span<std::byte> find(std::uint64_t address) const;
  [[noreturn]] void refuse(std::string_view verb, std::uint64_t address) const;

  std::vector<Window> windows_;
};

} // namespace headrace::fpga_device
