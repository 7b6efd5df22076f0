#pragma once

#include "api/opencl/context.h"
#include "runtime/event.h"

namespace headrace::opencl {

class CommandQueue : public Handle<CommandQueue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
public:
  CommandQueue(Context& context, cl_device_id device, cl_command_queue_properties flags,
               std::vector<cl_queue_properties> properties);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] DeviceHandle& device() const { return *device_; }
  [[nodiscard]] const std::shared_ptr<Queue>& queue() const { return queue_; }
  [[nodiscard]] const std::vector<cl_queue_properties>& properties() const { return properties_; }
  [[nodiscard]] cl_command_queue_properties flags() const { return flags_; }

  /// Returns the flags as they were.
  cl_command_queue_properties change_flags(cl_command_queue_properties flags, bool enable);

private:
  Ref<Context> context_;
  DeviceHandle* device_;
  std::atomic<cl_command_queue_properties> flags_;
  std::vector<cl_queue_properties> properties_;
  std::shared_ptr<Queue> queue_;
};

} // namespace headrace::opencl
