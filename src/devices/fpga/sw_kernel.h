#pragma once

#include "devices/fpga/pipe_network.h"
#include "runtime/device.h"

#include <memory>

namespace headrace::fpga_device {

/// The pipes of a program on fpga-sw, and the kernels that are blocked on them.
struct Exchange {
  struct Blocked {
    PipeWait wait;
    std::string verdict; ///< Set by whoever finds the deadlock.
  };

  explicit Exchange(std::chrono::milliseconds patience) : network(patience) {}

  PipeNetwork network;
  std::vector<Blocked*> blocked;
};

/// Runs `code` on the launching thread, and serves its pipes. If it has any, `code` must run its
/// work-items one by one on that thread.
std::shared_ptr<DeviceKernel> make_sw_kernel(std::shared_ptr<DeviceKernel> code,
                                             const Signature& signature,
                                             std::shared_ptr<Exchange> exchange);

} // namespace headrace::fpga_device
