#include "devices/cpu/cpu_device.h"

#include "devices/cpu/cpu_kernel.h"
#include "devices/cpu/host.h"
#include "devices/cpu/thread_pool.h"
#include "devices/versions/background.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace headrace::cpu_device {
namespace {

class CpuDevice final : public Device {
public:
  CpuDevice(const Settings& settings, Generate generate)
      : settings_(settings), generate_(std::move(generate)), info_(describe_host(settings.threads)),
        pool_(std::make_shared<ThreadPool>(settings.threads)) {
    guard_exit();
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  DeviceBuild build(std::shared_ptr<const Module> executable) override {
    guard_exit();
    const std::size_t count = executable->kernels.size();
    const auto generator = std::make_shared<CodeGenerator>(settings_, executable, generate_);
    std::vector<std::shared_ptr<DeviceKernel>> kernels(count);
    std::vector<std::string> logs(count);

    std::atomic<std::size_t> next = 0;
    const auto work = [&](unsigned /*member*/) {
      for (std::size_t i = next++; i < count; i = next++)
        kernels[i] = build_kernel(generator, executable->kernels[i], logs[i]);
    };
    {
      const Team team(*pool_, std::clamp<std::size_t>(count, 1, pool_->threads()), work);
      work(0);
    }

    DeviceBuild build{.succeeded = std::ranges::count(kernels, nullptr) == 0};
    for (const std::string& log : logs)
      build.log += log;
    if (build.succeeded)
      build.kernels = std::move(kernels);
    return build;
  }

private:
  /// Null on a failure, which `log` explains.
  std::shared_ptr<DeviceKernel> build_kernel(const std::shared_ptr<CodeGenerator>& generator,
                                             const Signature& signature, std::string& log) const
      try {
    CpuResult result = generator->generate(signature.name, {}, false, nullptr);
    log = std::move(result.log);
    if (!result.code)
      return nullptr;
    return std::make_shared<CpuKernel>(generator, signature, std::move(*result.code), pool_,
                                       settings_.specialise);
  } catch (const std::exception& error) {
    log += fmt::format("error: cannot build kernel '{}': {}\n", signature.name, error.what());
    return nullptr;
  }

  Settings settings_;
  Generate generate_;
  DeviceInfo info_;
  std::shared_ptr<ThreadPool> pool_;
};

} // namespace

std::shared_ptr<Device> open(const Settings& settings, Generate generate) {
  return std::make_shared<CpuDevice>(settings, std::move(generate));
}

} // namespace headrace::cpu_device
