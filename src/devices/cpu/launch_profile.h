#pragma once

#include "runtime/device.h"

#include <array>
#include <atomic>
#include <chrono>
#include <optional>

namespace headrace::cpu_device {

/// Predicts how long a launch would keep one thread busy, from launches like it. Two launches are
/// alike if their ranges, buffers and integer arguments are of the same powers of two.
/// It is thread-safe, and takes no lock.
class LaunchProfile {
public:
  struct Key {
    std::uint32_t kind;
    float items;
  };

  static Key key_of(const Signature& signature, const Launch& launch);

  [[nodiscard]] std::optional<std::chrono::nanoseconds> predict(Key key) const;
  void record(Key key, std::chrono::nanoseconds busy);

private:
  struct alignas(8) Entry {
    std::uint32_t kind; ///< Never 0 once recorded.
    float item_nanoseconds;
  };

  std::array<std::atomic<Entry>, 32> entries_{};
};

} // namespace headrace::cpu_device
