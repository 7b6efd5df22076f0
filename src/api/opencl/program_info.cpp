#include "api/opencl/program.h"

#include <algorithm>

namespace headrace::opencl {
namespace {

std::string binary_of(const DeviceProgram& part) {
  return part.module ? write_program_binary(part.kind, *part.module) : std::string();
}

/// Unlike any other query, this one is given an array of places to write to.
void reply_binaries(const std::vector<DeviceProgram>& parts, size_t capacity, void* value,
                    size_t* size) {
  const std::size_t needed = parts.size() * sizeof(char*);
  if (value) {
    require(capacity >= needed, CL_INVALID_VALUE);
    for (std::size_t i = 0; i < parts.size(); ++i)
      if (char* place = static_cast<char**>(value)[i])
        std::ranges::copy(binary_of(parts[i]), place);
  }
  if (size)
    *size = needed;
}

Info binary_sizes(const std::vector<DeviceProgram>& parts) {
  Info sizes;
  for (const DeviceProgram& part : parts)
    sizes += info::value<size_t>(binary_of(part).size());
  return sizes;
}

Info kernel_names(const Module& executable) {
  std::vector<std::string> names(executable.kernels.size());
  std::ranges::transform(executable.kernels, names.begin(), &Signature::name);
  return info::joined(names, ';');
}

Info program_info(const Program& program, cl_program_info name) {
  switch (name) {
  case CL_PROGRAM_REFERENCE_COUNT:
    return info::value<cl_uint>(program.references());
  case CL_PROGRAM_CONTEXT:
    return info::value<cl_context>(program.context().handle());
  case CL_PROGRAM_NUM_DEVICES:
    return info::value<cl_uint>(program.devices().size());
  case CL_PROGRAM_DEVICES:
    return info::list(handles_of(program.devices()));
  case CL_PROGRAM_SOURCE:
    return info::text(program.source());
  case CL_PROGRAM_IL:
    return {};
  case CL_PROGRAM_BINARY_SIZES:
    return binary_sizes(*program.state());
  case CL_PROGRAM_NUM_KERNELS:
    return info::value<size_t>(first_executable(*program.state()).kernels.size());
  case CL_PROGRAM_KERNEL_NAMES:
    return kernel_names(first_executable(*program.state()));
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return info::flag(false);
  default:
    fail(CL_INVALID_VALUE);
  }
}

cl_program_binary_type binary_type(const DeviceProgram& part) {
  if (!part.module)
    return CL_PROGRAM_BINARY_TYPE_NONE;
  if (part.kind == ModuleKind::object)
    return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  return part.kind == ModuleKind::library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                          : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

Info build_info(const DeviceProgram& part, cl_program_build_info name) {
  switch (name) {
  case CL_PROGRAM_BUILD_STATUS:
    return info::value<cl_build_status>(part.status);
  case CL_PROGRAM_BUILD_OPTIONS:
    return info::text(part.options);
  case CL_PROGRAM_BUILD_LOG:
    return info::text(part.log);
  case CL_PROGRAM_BINARY_TYPE:
    return info::value<cl_program_binary_type>(binary_type(part));
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return info::value<size_t>(0);
  default:
    fail(CL_INVALID_VALUE);
  }
}

} // namespace

extern "C" {

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void* value,
                        size_t* size) {
  return guard([&] {
    const Program& asked = Program::from(program);
    if (name == CL_PROGRAM_BINARIES)
      reply_binaries(*asked.state(), capacity, value, size);
    else
      reply(program_info(asked, name), capacity, value, size);
  });
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void* value, size_t* size) {
  return guard([&] {
    const Program& asked = Program::from(program);
    const std::size_t position = position_in(asked.devices(), device);
    reply(build_info((*asked.state())[position], name), capacity, value, size);
  });
}

} // extern "C"
} // namespace headrace::opencl
