#include "devices/fpga/address_space.h"

#include "support/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace headrace::fpga_device {
namespace {

/// No 32-bit offset leads from one buffer to the next.
constexpr std::uint64_t spacing = std::uint64_t{1} << 34;

std::int64_t bytes_between(const std::byte* from, const std::byte* to) {
  return reinterpret_cast<std::intptr_t>(to) - reinterpret_cast<std::intptr_t>(from);
}

} // namespace

std::uint64_t AddressSpace::map(std::span<std::byte> bytes, std::string name) {
  std::uint64_t address = (windows_.size() + 1) * spacing;
  // Buffers that overlap keep their distance, which a kernel can see by comparing pointers.
  for (const Window& other : windows_) {
    const std::int64_t offset = bytes_between(other.bytes.data(), bytes.data());
    if (offset % beat_bytes == 0 && offset < std::ssize(other.bytes) && -offset < std::ssize(bytes))
      address = other.address + offset;
  }
  if (!bytes.data())
    address = 0;
  windows_.push_back({address, bytes, std::move(name)});
  return address;
}

std::span<std::byte> AddressSpace::find(std::uint64_t address) const {
  std::span<std::byte> longest;
  for (const Window& window : windows_) {
    const std::uint64_t offset = address - window.address;
    if (offset < window.bytes.size() && window.bytes.size() - offset > longest.size())
      longest = window.bytes.subspan(offset);
  }
  return longest.first(std::min(longest.size(), beat_bytes));
}

Beat AddressSpace::read(std::uint64_t address) const {
  const std::span<const std::byte> bytes = find(address);
  if (bytes.empty())
    refuse("reads", address);
  Beat beat{};
  std::ranges::copy(bytes, beat.begin());
  return beat;
}

void AddressSpace::write(std::uint64_t address, const AxiWriteBeat& beat) {
  const std::span<std::byte> bytes = find(address);
  if (std::cmp_greater(std::bit_width(beat.strobes), bytes.size()))
    refuse("writes", address + bytes.size());
  for (std::size_t i = 0; i < bytes.size(); ++i)
    if ((beat.strobes >> i & 1) != 0)
      bytes[i] = beat.data[i];
}

void AddressSpace::refuse(std::string_view verb, std::uint64_t address) const {
  const auto nearest = std::ranges::min_element(
      windows_, {}, [&](const Window& window) { return address - window.address; });
  if (nearest == windows_.end())
    throw InternalError("a design without buffers has used its memory port");
  throw InputError(fmt::format("the kernel {} at byte {} of {}, which has {} bytes", verb,
                               static_cast<std::int32_t>(address - nearest->address), nearest->name,
                               nearest->bytes.size()));
}

} // namespace headrace::fpga_device
