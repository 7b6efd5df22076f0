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
  /// `stream` is null, or one of the device's to add the launch to. Throws UnboundParameter.
  KernelLaunch(Device& device, std::shared_ptr<DeviceKernel> kernel, const Range& range,
               std::span<const Binding> bindings, Stream* stream = nullptr);
  KernelLaunch(KernelLaunch&&) = default;

  /// Makes room for the buffers on a device with memory of its own. Throws std::bad_alloc.
  void reserve_buffers() const;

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
  Stream* stream_;
  std::shared_ptr<DeviceKernel> kernel_;
  Range range_;
  std::vector<std::byte> values_; ///< What the value arguments point into.
  std::vector<HeldBuffer> buffers_;
  std::vector<Argument> arguments_;
};

} // namespace headrace
