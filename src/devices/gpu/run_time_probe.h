#pragma once

#include "devices/gpu/driver.h"

#include <bit>
#include <mutex>

namespace headrace::gpu_device {

/// Estimates how long a kernel's launches take by timing a few, and never waits for one.
/// It is thread-safe.
class RunTimeProbe {
public:
  /// Calls `launch`, which adds to `stream`, and returns the time of the latest launch measured.
  template <class Launch>
  std::chrono::nanoseconds around(DriverStream& stream, Launch launch) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    const bool is_measured = lock && turn();
    if (is_measured)
      start_ = stream.record(true);
    launch();
    if (is_measured)
      end_ = stream.record(true);
    return lock ? latest_ : std::chrono::nanoseconds(0);
  }

private:
  /// Events cost as much as a launch, so they grow rarer, until they come this far apart.
  static constexpr std::uint64_t period = 512;

  /// Returns whether to measure this launch.
  bool turn() {
    const std::uint64_t number = launches_++;
    const bool is_due = std::has_single_bit(number + 1) || number % period == 0;
    if (end_ && is_due && end_->is_reached()) {
      latest_ = end_->since(*start_);
      end_ = nullptr;
    }
    return !end_ && is_due;
  }

  std::mutex mutex_;
  std::uint64_t launches_ = 0;
  std::unique_ptr<DriverEvent> start_;
  std::unique_ptr<DriverEvent> end_; ///< Null unless a measurement is under way.
  std::chrono::nanoseconds latest_{};
};

} // namespace headrace::gpu_device
