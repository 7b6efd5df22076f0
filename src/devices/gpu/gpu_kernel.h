#pragma once

#include "devices/gpu/gpu.h"
#include "devices/gpu/ptx_generator.h"
#include "devices/gpu/run_time_probe.h"
#include "devices/versions/versions.h"

namespace headrace::gpu_device {

class GpuKernel final : public DeviceKernel {
public:
  /// Compiles and loads the general version. Throws InputError if it cannot.
  GpuKernel(std::shared_ptr<Gpu> gpu, std::shared_ptr<const PtxGenerator> generator,
            const Signature& signature, Specialise specialise);

  [[nodiscard]] KernelResources resources() const override { return resources_; }
  [[nodiscard]] bool may_write(std::size_t parameter) const override {
    return general_.writes[parameter];
  }
  [[nodiscard]] bool is_brief(const Launch& launch) const override {
    return launch.stream && !general_.prints;
  }
  LaunchResult run(const Launch& launch) override;

private:
  struct Version : KernelVersion {
    std::shared_ptr<Gpu> gpu;
    std::unique_ptr<Function> function;
  };
  class BoundLaunch;

  [[nodiscard]] Size3 block_for(const Range& range) const;
  void add_to(DriverStream& stream, BoundLaunch& launch, const Version& version);

  std::shared_ptr<Gpu> gpu_;
  std::shared_ptr<const PtxGenerator> generator_;
  const Signature& signature_; ///< In the generator's module.
  GpuCode general_;
  KernelResources resources_;
  std::shared_ptr<Versions<Version>> versions_;
  RunTimeProbe probe_;
};

} // namespace headrace::gpu_device
