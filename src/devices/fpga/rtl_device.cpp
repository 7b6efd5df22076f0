#include "devices/fpga/fpga_devices.h"
#include "devices/fpga/rtl_kernel.h"
#include "runtime/compiler_library.h"

#include <fmt/core.h>

namespace headrace::fpga_device {
namespace {

class RtlDevice final : public Device {
public:
  explicit RtlDevice(Settings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  DeviceBuild build(std::shared_ptr<const Module> executable) override {
    const auto board = std::make_shared<Board>(settings_.pipe_patience);
    DeviceBuild build;
    for (const Signature& kernel : executable->kernels) {
      FpgaResult result = compiler().generate_fpga(
          {.bitcode = executable->bitcode,
           .kernel = kernel,
           .dump = settings_.dump.inside(fmt::format("{:.200}-fpga", kernel.name))});
      build.log += result.log;
      if (result.design)
        build.kernels.push_back(std::make_shared<RtlKernel>(
            executable, kernel, std::move(*result.design), board, settings_));
    }
    build.succeeded = build.kernels.size() == executable->kernels.size();
    if (!build.succeeded)
      build.kernels.clear();
    return build;
  }

private:
  Settings settings_;
  DeviceInfo info_ = describe_accelerator("fpga-rtl", "Verilator");
};

} // namespace

std::shared_ptr<Device> open_rtl(const Settings& settings) {
  return std::make_shared<RtlDevice>(settings);
}

} // namespace headrace::fpga_device
