#include "devices/gpu/gpu_device.h"

#include "devices/dialect.h"
#include "devices/gpu/gpu_kernel.h"
#include "devices/gpu/gpu_stream.h"

#include <fmt/core.h>

namespace headrace::gpu_device {
namespace {

DeviceInfo describe(const Properties& gpu) {
  return {.id = "gpu",
          .name = fmt::format("Headrace GPU ({})", gpu.name),
          .type = DeviceType::gpu,
          .dialect = full_dialect(),
          .compute_units = gpu.multiprocessors,
          .clock_mhz = gpu.clock_mhz,
          .vector_bytes = 4,
          .cache_line_bytes = 128,
          .cache_bytes = gpu.cache_bytes,
          .global_bytes = gpu.memory_bytes,
          .local_bytes = gpu.shared_bytes,
          .max_group_size = gpu_block_limit,
          .max_group_shape = gpu_block_shape_limit,
          .has_fma = true,
          .shares_host_memory = false};
}

class GpuDevice final : public Device {
public:
  GpuDevice(Settings settings, std::shared_ptr<Driver> driver, Generate generate)
      : settings_(std::move(settings)), generate_(std::move(generate)),
        info_(describe(driver->properties())), gpu_(std::make_shared<Gpu>(std::move(driver))) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  DeviceBuild build(std::shared_ptr<const Module> executable) override {
    guard_exit();
    const auto generator = std::make_shared<const PtxGenerator>(
        settings_, executable, gpu_->driver().properties().architecture, generate_);
    DeviceBuild build{.succeeded = true};
    for (const Signature& signature : executable->kernels) {
      try {
        build.kernels.push_back(
            std::make_shared<GpuKernel>(gpu_, generator, signature, settings_.specialise));
      } catch (const std::exception& error) {
        return {.log = fmt::format("error: cannot build kernel '{}' for the GPU: {}\n",
                                   signature.name, error.what())};
      }
    }
    return build;
  }

  std::unique_ptr<DeviceMemory> allocate(std::size_t size) override { return gpu_->allocate(size); }

  std::unique_ptr<Stream> open_stream() override {
    return std::make_unique<GpuStream>(*this, gpu_);
  }

  std::shared_ptr<void> pin(std::span<std::byte> bytes) override { return gpu_->pin(bytes); }

private:
  Settings settings_;
  Generate generate_;
  DeviceInfo info_;
  std::shared_ptr<Gpu> gpu_;
};

} // namespace

std::shared_ptr<Device> open(const Settings& settings, std::shared_ptr<Driver> driver,
                             Generate generate) {
  return std::make_shared<GpuDevice>(settings, std::move(driver), std::move(generate));
}

} // namespace headrace::gpu_device
