#pragma once

#include "devices/gpu/gpu.h"

namespace headrace::gpu_device {

/// A queue's stream, which times commands by the GPU's own events.
class GpuStream final : public Stream {
public:
  GpuStream(Device& device, std::shared_ptr<Gpu> gpu)
      : device_(device), gpu_(std::move(gpu)), stream_(gpu_->driver().open_stream()) {}

  [[nodiscard]] Device& device() const override { return device_; }

  void begin(bool timed) override;
  void start_clock() override;
  std::shared_ptr<Fence> fence() override;

  void follow(const Fence& fence) override;
  void copy(Direction direction, std::uintptr_t to, std::uintptr_t from,
            const Route& route) override;
  void fill(std::uintptr_t address, std::size_t size, std::span<const std::byte> pattern) override;

  [[nodiscard]] bool is_idle() const override { return stream_->is_idle(); }
  void finish() const override { stream_->finish(); }

  /// For an operation that is added at once, since it starts the command's clock.
  DriverStream& for_operation() {
    start_clock();
    return *stream_;
  }

private:
  Device& device_;
  std::shared_ptr<Gpu> gpu_;
  std::unique_ptr<DriverStream> stream_;

  // Of the command that is being added.
  std::shared_ptr<const Gpu::Epoch> epoch_; ///< Null unless it is timed.
  std::unique_ptr<DriverEvent> start_;
};

} // namespace headrace::gpu_device
