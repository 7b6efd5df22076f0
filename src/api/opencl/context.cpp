#include "api/opencl/context.h"

#include "api/opencl/arguments.h"
#include "api/opencl/platform.h"

#include <algorithm>

namespace headrace::opencl {

void Context::Listener::tell(const std::string& message) const {
  if (notify)
    notify(message.c_str(), nullptr, 0, user_data);
}

Context::Context(DeviceList devices, std::vector<cl_context_properties> properties,
                 Listener listener)
    : devices_(std::move(devices)), properties_(std::move(properties)), listener_(listener),
      moves_buffers_(std::ranges::any_of(devices_, [](const DeviceHandle* device) {
        return !device->info().shares_host_memory;
      })) {}

void Context::refuse(cl_int code, const std::string& message) const {
  report(message);
  fail(code);
}

namespace {

std::vector<cl_context_properties> context_properties(const cl_context_properties* list) {
  return read_properties(list, CL_INVALID_PROPERTY, [](auto name, auto value) {
    if (name == CL_CONTEXT_PLATFORM)
      require(reinterpret_cast<cl_platform_id>(value) == Platform::instance().handle(),
              CL_INVALID_PLATFORM);
    else
      require(name == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE),
              CL_INVALID_PROPERTY);
  });
}

Info context_info(const Context& context, cl_context_info name) {
  switch (name) {
  case CL_CONTEXT_REFERENCE_COUNT:
    return info::value<cl_uint>(context.references());
  case CL_CONTEXT_NUM_DEVICES:
    return info::value<cl_uint>(context.devices().size());
  case CL_CONTEXT_DEVICES:
    return info::list(handles_of(context.devices()));
  case CL_CONTEXT_PROPERTIES:
    return info::list(context.properties());
  default:
    fail(CL_INVALID_VALUE);
  }
}

} // namespace

extern "C" {

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices, Context::Notify notify, void* user_data,
                           cl_int* error) {
  return guard(error, [&] {
    std::vector copy = context_properties(properties);
    check_callback(notify, user_data);
    return Ref<Context>::make(distinct_devices(required_list(devices, count)), std::move(copy),
                              Context::Listener{notify, user_data})
        .give();
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type types,
                                   Context::Notify notify, void* user_data, cl_int* error) {
  return guard(error, [&] {
    std::vector copy = context_properties(properties);
    check_callback(notify, user_data);
    const Context::Listener listener{notify, user_data};
    Platform& platform = Platform::instance();
    if (!platform.fault().empty())
      listener.tell(platform.fault());
    DeviceList devices = platform.devices(types);
    require(!devices.empty(), CL_DEVICE_NOT_FOUND);
    return Ref<Context>::make(std::move(devices), std::move(copy), listener).give();
  });
}

cl_int clRetainContext(cl_context context) {
  return guard([&] { Context::from(context).retain(); });
}

cl_int clReleaseContext(cl_context context) {
  return guard([&] { Context::from(context).release(); });
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void* value,
                        size_t* size) {
  return guard([&] { reply(context_info(Context::from(context), name), capacity, value, size); });
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK* notify)(cl_context, void*),
                                      void* user_data) {
  return guard([&] {
    Farewells& farewells = Context::from(context).farewells();
    require(notify != nullptr, CL_INVALID_VALUE);
    farewells.add([=] { notify(context, user_data); });
  });
}

} // extern "C"
} // namespace headrace::opencl
