#pragma once

#include "runtime/device.h"
#include "runtime/host_memory.h"

#include <algorithm>
#include <atomic>

namespace headrace::test {

/// A device with memory and a clock of its own, as a GPU or a simulator has. Another device, which
/// shares the host's memory, runs its kernels.
class RemoteDevice final : public Device {
public:
  /// What each work-item takes on its clock.
  static constexpr std::chrono::seconds item_time{1};

  /// Without an engine it cannot build.
  explicit RemoteDevice(std::shared_ptr<Device> engine = nullptr)
      : engine_(std::move(engine)), info_(engine_ ? engine_->info() : DeviceInfo()) {
    info_.id = "remote";
    info_.name = "Headrace remote";
    info_.type = DeviceType::accelerator;
    info_.shares_host_memory = false;
    info_.concurrent_commands = 4;
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  DeviceBuild build(std::shared_ptr<const Module> executable) override {
    DeviceBuild built = engine_->build(std::move(executable));
    for (std::shared_ptr<DeviceKernel>& kernel : built.kernels)
      kernel = std::make_shared<Kernel>(kernel);
    return built;
  }

  std::unique_ptr<DeviceMemory> allocate(std::size_t size) override {
    return std::make_unique<Memory>(*this, size);
  }

  std::atomic<std::size_t> uploaded = 0;
  std::atomic<std::size_t> downloaded = 0;

private:
  class Memory final : public DeviceMemory {
  public:
    Memory(RemoteDevice& device, std::size_t size) : device_(device), block_(size) {
      std::fill_n(block_.data(), size, std::byte{0xDD});
    }
    [[nodiscard]] std::uintptr_t address() const override {
      return reinterpret_cast<std::uintptr_t>(block_.data());
    }
    void upload(std::size_t offset, std::span<const std::byte> bytes) override {
      std::ranges::copy(bytes, block_.data() + offset);
      device_.uploaded += bytes.size();
    }
    void download(std::size_t offset, std::span<std::byte> bytes) override {
      std::copy_n(block_.data() + offset, bytes.size(), bytes.begin());
      device_.downloaded += bytes.size();
    }

  private:
    RemoteDevice& device_;
    HostMemory block_;
  };

  class Kernel final : public DeviceKernel {
  public:
    explicit Kernel(std::shared_ptr<DeviceKernel> engine) : engine_(std::move(engine)) {}
    [[nodiscard]] KernelResources resources() const override { return engine_->resources(); }
    [[nodiscard]] bool is_brief(const Launch& /*launch*/) const override { return false; }
    LaunchResult run(const Launch& launch) override {
      LaunchResult result = engine_->run(launch);
      const Size3& global = launch.range.global;
      result.simulated_time = item_time * (global[0] * global[1] * global[2]);
      return result;
    }

  private:
    std::shared_ptr<DeviceKernel> engine_;
  };

  std::shared_ptr<Device> engine_;
  DeviceInfo info_;
};

} // namespace headrace::test
