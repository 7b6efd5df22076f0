#include "devices/cpu/cpu_device.h"
#include "devices/fpga/fpga_devices.h"
#include "devices/fpga/sw_kernel.h"

#include <algorithm>

namespace headrace::fpga_device {
namespace {

/// Hardware takes work-items in order, and a pipe would show any other order.
Settings one_by_one(Settings settings) {
  settings.threads = 1;
  settings.simd_width = 1;
  return settings;
}

class SwDevice final : public Device {
public:
  explicit SwDevice(const Settings& settings)
      : patience_(settings.pipe_patience), parallel_(cpu_device::open(settings)),
        serial_(cpu_device::open(one_by_one(settings))) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  DeviceBuild build(std::shared_ptr<const Module> executable) override {
    const std::vector<Signature>& kernels = executable->kernels;
    const bool has_pipes =
        std::ranges::any_of(kernels, [](const Signature& kernel) { return !kernel.pipes.empty(); });
    DeviceBuild build = (has_pipes ? serial_ : parallel_)->build(executable);
    // What is left is advice on vector code, which is beside the point for hardware.
    if (build.succeeded)
      build.log.clear();
    const auto exchange = std::make_shared<Exchange>(patience_);
    for (std::size_t i = 0; i < build.kernels.size(); ++i)
      build.kernels[i] = make_sw_kernel(build.kernels[i], kernels[i], exchange);
    return build;
  }

private:
  DeviceInfo info_ = describe_accelerator("fpga-sw", "software");
  std::chrono::milliseconds patience_;
  std::shared_ptr<Device> parallel_;
  std::shared_ptr<Device> serial_;
};

} // namespace

std::shared_ptr<Device> open_sw(const Settings& settings) {
  return std::make_shared<SwDevice>(settings);
}

} // namespace headrace::fpga_device
