#pragma once

#include "devices/cpu/code_generator.h"
#include "devices/cpu/launch_profile.h"
#include "devices/cpu/specialiser.h"
#include "devices/cpu/thread_pool.h"
#include "devices/cpu/versions.h"
#include "runtime/device.h"

#include <memory>
#include <mutex>

namespace headrace::cpu_device {

class Workspace;

/// The versions of one kernel, which a background job may outlive the kernel to add to.
struct KernelCode {
  /// Throws InternalError if the compiler fails.
  const Version& compile(const Assumptions& assumptions, bool tuned,
                         const std::atomic<bool>* cancelled = nullptr);

  std::shared_ptr<const CodeGenerator> generator;
  const Signature& signature; ///< In the generator's module.
  Versions versions;
};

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
  [[nodiscard]] bool has_distinct_buffers(const Launch& launch) const;
  const Version& version_for(const Observation& launch);
  Duration run_alone(BoundLaunch& launch, const Version& version, Workspace& workspace);
  void report_time(BoundLaunch& launch, const Version& version, Duration time);

  std::shared_ptr<KernelCode> code_;
  const CpuCode& general_;
  std::shared_ptr<ThreadPool> pool_;
  Specialise specialise_;
  std::vector<std::size_t> places_; ///< Of the observed values that a version may assume.
  std::atomic<unsigned> exact_versions_ = 0;
  LaunchProfile profile_;

  std::mutex specialiser_mutex_; ///< Only ever tried: a launch that finds it held goes uncounted.
  Specialiser specialiser_;
  std::weak_ptr<const Assumptions> compiling_; ///< Alive as long as its background job.
};

} // namespace headrace::cpu_device
