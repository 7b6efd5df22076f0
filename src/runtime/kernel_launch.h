#pragma once

#include "runtime/buffer.h"
#include "runtime/device.h"

#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace headrace {

/// A kernel does not keep its buffers alive. Only a launch does.
struct BufferBinding {
  std::weak_ptr<Buffer> buffer;
  Access access = Access::modify;
};
struct NullBinding {};
using ValueBinding = std::vector<std::byte>;

/// What the host has given for a parameter, if anything.
using Binding =
    std::variant<std::monostate, ValueBinding, BufferBinding, NullBinding, LocalArgument>;

/// A parameter has no argument, or its buffer is gone.
struct UnboundParameter {
  std::size_t index;
};

/// A launch that owns all that it needs, so it may run long after its bindings have changed.
class KernelLaunch {
public:
  /// Throws UnboundParameter.
  KernelLaunch(Device& device, std::shared_ptr<DeviceKernel> kernel, const Range& range,
               std::span<const Binding> bindings);
  KernelLaunch(KernelLaunch&&) = default;

  [[nodiscard]] bool is_brief() const;

  /// Brings the buffers to the device, and runs the kernel.
  LaunchResult run();

private:
  struct HeldBuffer {
    std::size_t parameter;
    std::shared_ptr<Buffer> buffer;
    Access access;
  };

  void add(const Binding& binding);

  Device* device_;
  std::shared_ptr<DeviceKernel> kernel_;
  Range range_;
  std::vector<std::byte> values_; ///< What the value arguments point into.
  std::vector<HeldBuffer> buffers_;
  std::vector<Argument> arguments_;
};

} // namespace headrace
