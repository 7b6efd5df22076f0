#include "api/opencl/kernel.h"

namespace headrace::opencl {
namespace {

Info kernel_info(const Kernel& kernel, cl_kernel_info name) {
  switch (name) {
  case CL_KERNEL_FUNCTION_NAME:
    return info::text(kernel.signature().name);
  case CL_KERNEL_NUM_ARGS:
    return info::value<cl_uint>(kernel.signature().parameters.size());
  case CL_KERNEL_REFERENCE_COUNT:
    return info::value<cl_uint>(kernel.references());
  case CL_KERNEL_CONTEXT:
    return info::value<cl_context>(kernel.context().handle());
  case CL_KERNEL_PROGRAM:
    return info::value<cl_program>(kernel.program().handle());
  case CL_KERNEL_ATTRIBUTES:
    return info::text(kernel.signature().attributes);
  default:
    fail(CL_INVALID_VALUE);
  }
}

cl_kernel_arg_address_qualifier address_qualifier(ParameterKind kind) {
  switch (kind) {
  case ParameterKind::global:
    return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  case ParameterKind::constant:
    return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  case ParameterKind::local:
    return CL_KERNEL_ARG_ADDRESS_LOCAL;
  case ParameterKind::value:
    break;
  }
  return CL_KERNEL_ARG_ADDRESS_PRIVATE;
}

Info parameter_info(const Parameter& parameter, cl_kernel_arg_info name) {
  switch (name) {
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
    return info::value<cl_kernel_arg_address_qualifier>(address_qualifier(parameter.kind));
  case CL_KERNEL_ARG_ACCESS_QUALIFIER:
    return info::value<cl_kernel_arg_access_qualifier>(CL_KERNEL_ARG_ACCESS_NONE);
  case CL_KERNEL_ARG_TYPE_NAME:
    return info::text(parameter.type_name);
  case CL_KERNEL_ARG_TYPE_QUALIFIER:
    return info::value<cl_kernel_arg_type_qualifier>(
        (parameter.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
        (parameter.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
        (parameter.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
  case CL_KERNEL_ARG_NAME:
    return info::text(parameter.name);
  default:
    fail(CL_INVALID_VALUE);
  }
}

Info work_group_info(const Kernel& kernel, cl_device_id device, cl_kernel_work_group_info name) {
  const DeviceList& devices = kernel.program().devices();
  if (!device && devices.size() == 1)
    device = devices.front()->handle();
  const Kernel::Version& version = kernel.version(device, CL_INVALID_DEVICE);
  switch (name) {
  case CL_KERNEL_WORK_GROUP_SIZE:
    return info::value<size_t>(version.resources.max_group_size);
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
    return info::value<Size3>(kernel.signature().required_group_size.value_or(Size3{}));
  case CL_KERNEL_LOCAL_MEM_SIZE:
    return info::value<cl_ulong>(kernel.local_bytes(version));
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return info::value<size_t>(version.resources.width);
  case CL_KERNEL_PRIVATE_MEM_SIZE:
    return info::value<cl_ulong>(version.resources.private_bytes);
  default:
    fail(CL_INVALID_VALUE);
  }
}

} // namespace

extern "C" {

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void* value,
                       size_t* size) {
  return guard([&] { reply(kernel_info(Kernel::from(kernel), name), capacity, value, size); });
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void* value, size_t* size) {
  return guard([&] {
    reply(parameter_info(Kernel::from(kernel).parameter(index), name), capacity, value, size);
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void* value,
                                size_t* size) {
  return guard(
      [&] { reply(work_group_info(Kernel::from(kernel), device, name), capacity, value, size); });
}

} // extern "C"
} // namespace headrace::opencl
