#include "api/opencl/command_queue.h"

#include "api/opencl/arguments.h"
#include "runtime/scheduler.h"

namespace headrace::opencl {

namespace {

std::unique_ptr<Stream> open_stream(const Context& context, headrace::Device& device) try {
  return device.open_stream();
} catch (const OutOfDeviceMemory& error) {
  context.refuse(CL_OUT_OF_RESOURCES, error.what());
}

} // namespace

CommandQueue::CommandQueue(Context& context, cl_device_id device, cl_command_queue_properties flags,
                           std::vector<cl_queue_properties> properties)
    : context_(context), device_(context.devices()[position_in(context.devices(), device)]),
      flags_(flags), properties_(std::move(properties)),
      queue_(std::make_shared<Queue>(device_->info().concurrent_commands,
                                     open_stream(context, device_->device()))) {}

cl_command_queue_properties CommandQueue::change_flags(cl_command_queue_properties flags,
                                                       bool enable) {
  // Each command records its own ordering, so those already queued need not be waited for.
  return enable ? flags_.fetch_or(flags) : flags_.fetch_and(~flags);
}

namespace {

/// Queues on the device are valid to ask for, but no device has them.
void check_flags(cl_command_queue_properties flags, bool has_size) {
  const bool on_device = flags & CL_QUEUE_ON_DEVICE;
  if (!on_device) {
    require(has_only(flags, host_queue_properties) && !has_size, CL_INVALID_VALUE);
    return;
  }
  require(has_only(flags, host_queue_properties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT),
          CL_INVALID_VALUE);
  require(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE);
  fail(CL_INVALID_QUEUE_PROPERTIES);
}

Info queue_info(const CommandQueue& queue, cl_command_queue_info name) {
  switch (name) {
  case CL_QUEUE_CONTEXT:
    return info::value<cl_context>(queue.context().handle());
  case CL_QUEUE_DEVICE:
    return info::value<cl_device_id>(queue.device().handle());
  case CL_QUEUE_REFERENCE_COUNT:
    return info::value<cl_uint>(queue.references());
  case CL_QUEUE_PROPERTIES:
    return info::value<cl_command_queue_properties>(queue.flags());
  case CL_QUEUE_PROPERTIES_ARRAY:
    return info::list(queue.properties());
  case CL_QUEUE_DEVICE_DEFAULT:
    return info::value<cl_command_queue>(nullptr);
  case CL_QUEUE_SIZE:
    fail(CL_INVALID_COMMAND_QUEUE); // Only a queue on the device has a size.
  default:
    fail(CL_INVALID_VALUE);
  }
}

} // namespace

extern "C" {

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* error) {
  return guard(error, [&] {
    Context& owner = Context::from(context);
    cl_command_queue_properties flags = 0;
    bool has_size = false;
    std::vector copy = read_properties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
      require(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE);
      if (name == CL_QUEUE_PROPERTIES)
        flags = value;
      else
        has_size = true;
    });
    check_flags(flags, has_size);
    return Ref<CommandQueue>::make(owner, device, flags, std::move(copy)).give();
  });
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties flags, cl_int* error) {
  return guard(error, [&] {
    Context& owner = Context::from(context);
    require(has_only(flags, host_queue_properties), CL_INVALID_VALUE);
    return Ref<CommandQueue>::make(owner, device, flags, std::vector<cl_queue_properties>()).give();
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return guard([&] { CommandQueue::from(queue).retain(); });
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  return guard([&] { CommandQueue::from(queue).release(); });
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void* value, size_t* size) {
  return guard([&] { reply(queue_info(CommandQueue::from(queue), name), capacity, value, size); });
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags,
                                 cl_bool enable, cl_command_queue_properties* old_flags) {
  return guard([&] {
    CommandQueue& changed = CommandQueue::from(queue);
    require(has_only(flags, host_queue_properties), CL_INVALID_VALUE);
    const cl_command_queue_properties before = changed.change_flags(flags, enable);
    if (old_flags)
      *old_flags = before;
  });
}

cl_int clFlush(cl_command_queue queue) {
  return guard([&] {
    CommandQueue::from(queue);
    Scheduler::instance().flush();
  });
}

cl_int clFinish(cl_command_queue queue) {
  return guard([&] {
    // Few commands are given an event, so this is where most hosts can learn that one failed.
    require(Scheduler::instance().finish(CommandQueue::from(queue).queue()), CL_OUT_OF_RESOURCES);
  });
}

} // extern "C"
} // namespace headrace::opencl
