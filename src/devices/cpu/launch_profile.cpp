#include "devices/cpu/launch_profile.h"

#include "devices/versions/assumptions.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace headrace::cpu_device {

LaunchProfile::Key LaunchProfile::key_of(const Signature& signature, const Launch& launch) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t value) {
    hash = (hash + std::bit_width(value) + 1) * 0x9E3779B97F4A7C15;
  };
  float items = 1;
  for (const std::uint64_t size : launch.range.global) {
    add(size);
    items *= size;
  }
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    if (const auto* buffer = std::get_if<BufferArgument>(&launch.arguments[i]))
      add(buffer->size);
    else if (is_scalar_integer(signature.parameters[i]))
      add(integer_value(std::get<ValueArgument>(launch.arguments[i])));
  }
  return {static_cast<std::uint32_t>(hash >> 32) | 1U << 31, items};
}

std::optional<std::chrono::nanoseconds> LaunchProfile::predict(Key key) const {
  const Entry entry = entries_[key.kind % entries_.size()].load(std::memory_order_relaxed);
  if (entry.kind != key.kind)
    return std::nullopt;
  return std::chrono::nanoseconds(static_cast<std::int64_t>(entry.item_nanoseconds * key.items));
}

void LaunchProfile::record(Key key, std::chrono::nanoseconds busy) {
  std::atomic<Entry>& slot = entries_[key.kind % entries_.size()];
  const Entry old = slot.load(std::memory_order_relaxed);
  float time = static_cast<float>(busy.count()) / key.items;
  if (old.kind == key.kind) {
    // To leave the entry alone keeps its cache line shared between threads.
    if (std::abs(time - old.item_nanoseconds) < time / 4)
      return;
    // Running a long launch alone costs far more than sharing a short one, so it falls slowly.
    time = std::max(time, old.item_nanoseconds / 2);
  }
  slot.store({key.kind, time}, std::memory_order_relaxed);
}

} // namespace headrace::cpu_device
