#pragma once

#include "devices/gpu/cuda_library.h"
#include "devices/gpu/driver.h"
#include "runtime/device.h"
#include "runtime/gpu_code.h"
#include "support/settings.h"

#include <vector>

namespace headrace::test {

/// NVIDIA's driver, for a machine without a GPU. Its memory is the host's, and the CPU device runs
/// its kernels. A stream does nothing until somebody waits for it or asks about it, so whoever
/// forgets to wait finds stale data.
struct FakeCuda {
  struct Launched {
    gpu_device::Grid grid;
    GpuLaunch range;
    LaunchFacts facts; ///< Of the version that ran.
  };

  static constexpr int shared_bytes = 64 << 10;
  static constexpr int largest_pitch = 1 << 10;

  /// There is one, as the driver's functions take no state.
  static FakeCuda& instance();
  static gpu_device::cuda::Library library();
  static std::shared_ptr<Device> open_device(const Settings& settings);

  // What a test may set while the device is idle.
  int major_version = 9;
  gpu_device::cuda::Result start_result = 0;
  gpu_device::cuda::Result kernel_result = 0; ///< Of the next kernel, and of all calls after it.
  std::size_t free_bytes = SIZE_MAX;
  int largest_block = 1024;
  bool refuses_code = false;
  bool runs_kernels = true;

  // What it may then look at.
  gpu_device::cuda::Result fault = 0;
  std::vector<Launched> launches;
  std::size_t pinned_blocks = 0;
  std::size_t downloaded_bytes = 0;
  std::size_t waits = 0;
};

} // namespace headrace::test
