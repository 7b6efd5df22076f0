#pragma once

#include "devices/cpu/code_generator.h"
#include "devices/cpu/launch_profile.h"
#include "devices/cpu/thread_pool.h"
#include "devices/cpu/version.h"
#include "devices/versions/versions.h"
#include "runtime/device.h"

#include <memory>

namespace headrace::cpu_device {

class Workspace;

class CpuKernel final : public DeviceKernel {
public:
  /// `general` is the kernel's code for the default LaunchFacts.
  CpuKernel(std::shared_ptr<const CodeGenerator> generator, const Signature& signature,
            CpuCode general, std::shared_ptr<ThreadPool> pool, Specialise specialise);

  [[nodiscard]] KernelResources resources() const override;
  [[nodiscard]] bool is_brief(const Launch& launch) const override;
  LaunchResult run(const Launch& launch) override;

private:
  using Duration = std::chrono::nanoseconds;
  struct BoundLaunch;
  class SharedRun;

  [[nodiscard]] BoundLaunch bind(const Launch& launch, Workspace& workspace) const;
  Duration run_alone(BoundLaunch& launch, const Version& version, Workspace& workspace);
  void report_time(BoundLaunch& launch, const Version& version, Duration time);

  std::shared_ptr<const CodeGenerator> generator_;
  const Signature& signature_; ///< In the generator's module.
  std::shared_ptr<Versions<Version>> versions_;
  const CpuCode& general_;
  std::shared_ptr<ThreadPool> pool_;
  LaunchProfile profile_;
};

} // namespace headrace::cpu_device
