#pragma once

#include "devices/gpu/driver.h"
#include "runtime/device.h"

#include <mutex>

namespace headrace::gpu_device {

/// What a device shares with its kernels, memory and streams, any of which may outlive it.
class Gpu : public std::enable_shared_from_this<Gpu> {
public:
  /// One moment, on the GPU's clock and on the host's.
  struct Epoch {
    std::unique_ptr<DriverEvent> event;
    std::chrono::steady_clock::time_point time;
  };

  explicit Gpu(std::shared_ptr<Driver> driver) : driver_(std::move(driver)) {}

  [[nodiscard]] Driver& driver() const { return *driver_; }

  std::unique_ptr<DeviceMemory> allocate(std::size_t size);
  std::shared_ptr<void> pin(std::span<std::byte> bytes);

  /// For work that belongs to no queue, and that its caller waits for.
  DriverStream& spare_stream();

  /// A recent one, since the two clocks drift and the driver gives a difference as a float.
  std::shared_ptr<const Epoch> epoch();

private:
  std::shared_ptr<Driver> driver_;
  std::mutex mutex_;
  std::unique_ptr<DriverStream> spare_stream_;
  std::unique_ptr<DriverStream> clock_stream_; ///< Always idle, so an event is reached at once.
  std::shared_ptr<const Epoch> epoch_;
};

} // namespace headrace::gpu_device
