#include "devices/gpu/gpu.h"

namespace headrace::gpu_device {
namespace {

constexpr std::chrono::seconds epoch_life{1};

class GpuMemory final : public DeviceMemory {
public:
  GpuMemory(std::shared_ptr<Gpu> gpu, std::size_t size)
      : gpu_(std::move(gpu)), address_(gpu_->driver().allocate(size)) {}
  GpuMemory(const GpuMemory&) = delete;
  GpuMemory& operator=(const GpuMemory&) = delete;
  ~GpuMemory() override { gpu_->driver().free(address_); }

  [[nodiscard]] std::uintptr_t address() const override { return address_; }

  void upload(std::size_t offset, std::span<const std::byte> bytes) override {
    copy(Direction::to_device, address_ + offset, reinterpret_cast<std::uintptr_t>(bytes.data()),
         bytes.size());
  }

  void download(std::size_t offset, std::span<std::byte> bytes) override {
    copy(Direction::to_host, reinterpret_cast<std::uintptr_t>(bytes.data()), address_ + offset,
         bytes.size());
  }

private:
  void copy(Direction direction, std::uintptr_t to, std::uintptr_t from, std::size_t size) {
    DriverStream& stream = gpu_->spare_stream();
    stream.copy(direction, to, from, Route::linear(0, 0, size));
    stream.finish();
  }

  std::shared_ptr<Gpu> gpu_;
  std::uintptr_t address_;
};

} // namespace

std::unique_ptr<DeviceMemory> Gpu::allocate(std::size_t size) {
  return std::make_unique<GpuMemory>(shared_from_this(), size);
}

std::shared_ptr<void> Gpu::pin(std::span<std::byte> bytes) {
  if (!driver_->pin(bytes))
    return nullptr;
  return {bytes.data(), [driver = driver_](std::byte* start) { driver->unpin(start); }};
}

DriverStream& Gpu::spare_stream() {
  const std::scoped_lock lock(mutex_);
  if (!spare_stream_)
    spare_stream_ = driver_->open_stream();
  return *spare_stream_;
}

std::shared_ptr<const Gpu::Epoch> Gpu::epoch() {
  const std::scoped_lock lock(mutex_);
  if (!clock_stream_)
    clock_stream_ = driver_->open_stream();
  if (!epoch_ || std::chrono::steady_clock::now() - epoch_->time > epoch_life) {
    std::unique_ptr<DriverEvent> event = clock_stream_->record(true);
    event->wait();
    epoch_ = std::make_shared<const Epoch>(std::move(event), std::chrono::steady_clock::now());
  }
  return epoch_;
}

} // namespace headrace::gpu_device
