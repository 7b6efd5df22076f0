#include "api/opencl/device.h"

#include <algorithm>

namespace headrace::opencl {

cl_device_type DeviceHandle::type() const {
  switch (info().type) {
  case DeviceType::cpu:
    return CL_DEVICE_TYPE_CPU;
  case DeviceType::gpu:
    return CL_DEVICE_TYPE_GPU;
  case DeviceType::accelerator:
    return CL_DEVICE_TYPE_ACCELERATOR;
  }
  fail(CL_INVALID_DEVICE);
}

bool DeviceHandle::has(std::string_view name) const {
  const Dialect& dialect = info().dialect;
  return std::ranges::count(dialect.extensions, name) + std::ranges::count(dialect.features, name) >
         0;
}

std::vector<cl_device_id> handles_of(const DeviceList& devices) {
  std::vector<cl_device_id> handles(devices.size());
  std::ranges::transform(devices, handles.begin(), &DeviceHandle::handle);
  return handles;
}

DeviceList distinct_devices(std::span<const cl_device_id> handles) {
  DeviceList devices;
  for (cl_device_id handle : handles) {
    DeviceHandle* device = &DeviceHandle::from(handle);
    if (std::ranges::count(devices, device) == 0)
      devices.push_back(device);
  }
  return devices;
}

std::size_t position_in(const DeviceList& devices, cl_device_id handle) {
  const auto found = std::ranges::find(devices, handle, &DeviceHandle::handle);
  require(found != devices.end(), CL_INVALID_DEVICE);
  return found - devices.begin();
}

extern "C" {

// Every device is a root device, which has no count of references.
cl_int clRetainDevice(cl_device_id device) {
  return guard([&] { DeviceHandle::from(device); });
}

cl_int clReleaseDevice(cl_device_id device) {
  return clRetainDevice(device);
}

} // extern "C"
} // namespace headrace::opencl
