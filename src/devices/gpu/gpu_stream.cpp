#include "devices/gpu/gpu_stream.h"

#include "runtime/sizes.h"

#include <algorithm>

namespace headrace::gpu_device {
namespace {

struct GpuFence final : Fence {
  [[nodiscard]] bool is_reached() const override { return end->is_reached(); }
  void wait() const override { end->wait(); }

  [[nodiscard]] Interval interval() const override {
    using std::chrono::nanoseconds;
    const nanoseconds ended = epoch->time.time_since_epoch() + end->since(*epoch->event);
    const nanoseconds length = start ? end->since(*start) : nanoseconds(0);
    return {static_cast<std::uint64_t>((ended - length).count()),
            static_cast<std::uint64_t>(ended.count())};
  }

  std::shared_ptr<Gpu> gpu;
  std::shared_ptr<const Gpu::Epoch> epoch;
  std::unique_ptr<DriverEvent> start; ///< Null if the command took no time.
  std::unique_ptr<DriverEvent> end;
};

/// The shortest pattern that fills the same bytes, down to a word.
std::span<const std::byte> shortest_period(std::span<const std::byte> pattern) {
  while (pattern.size() > sizeof(std::uint32_t) &&
         std::ranges::equal(pattern.first(pattern.size() / 2), pattern.last(pattern.size() / 2)))
    pattern = pattern.first(pattern.size() / 2);
  return pattern;
}

} // namespace

void GpuStream::begin(bool timed) {
  epoch_ = timed ? gpu_->epoch() : nullptr;
  start_ = nullptr;
}

void GpuStream::start_clock() {
  if (epoch_ && !start_)
    start_ = stream_->record(true);
}

std::shared_ptr<Fence> GpuStream::fence() {
  auto fence = std::make_shared<GpuFence>();
  fence->end = stream_->record(epoch_ != nullptr);
  fence->gpu = gpu_;
  fence->epoch = std::move(epoch_);
  fence->start = std::move(start_);
  return fence;
}

void GpuStream::follow(const Fence& fence) {
  stream_->follow(*static_cast<const GpuFence&>(fence).end);
}

void GpuStream::copy(Direction direction, std::uintptr_t to, std::uintptr_t from,
                     const Route& route) {
  if (volume(route.region) != 0)
    for_operation().copy(direction, to, from, route);
}

void GpuStream::fill(std::uintptr_t address, std::size_t size, std::span<const std::byte> pattern) {
  if (size == 0)
    return;
  pattern = shortest_period(pattern);
  if (pattern.size() <= sizeof(std::uint32_t))
    return for_operation().fill(address, size, pattern);
  // The driver repeats nothing longer than a word, so the filled start is doubled.
  copy(Direction::to_device, address, reinterpret_cast<std::uintptr_t>(pattern.data()),
       Route::linear(0, 0, pattern.size()));
  for (std::size_t filled = pattern.size(); filled < size; filled *= 2)
    copy(Direction::within_device, address, address,
         Route::linear(0, filled, std::min(filled, size - filled)));
}

} // namespace headrace::gpu_device
