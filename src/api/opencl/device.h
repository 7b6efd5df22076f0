#pragma once

#include "api/opencl/handle.h"
#include "api/opencl/info.h"
#include "runtime/device.h"

#include <map>
#include <mutex>
#include <string_view>

namespace headrace::opencl {

class DeviceHandle : public Handle<DeviceHandle, cl_device_id, CL_INVALID_DEVICE> {
public:
  explicit DeviceHandle(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const DeviceInfo& info() const { return device_->info(); }
  [[nodiscard]] cl_device_type type() const;
  /// Whether its dialect has this extension or feature.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] cl_ulong max_buffer_bytes() const { return info().global_bytes / 2; }
  /// For clGetDeviceInfo.
  const Info& answer(cl_device_info name);

private:
  std::shared_ptr<Device> device_;
  std::once_flag described_;
  std::map<cl_device_info, Info> answers_;
};

using DeviceList = std::vector<DeviceHandle*>;

std::vector<cl_device_id> handles_of(const DeviceList& devices);

/// The devices that `handles` name, in order, each once.
DeviceList distinct_devices(std::span<const cl_device_id> handles);

/// Where the device that `handle` names is in `devices`. Fails with CL_INVALID_DEVICE.
std::size_t position_in(const DeviceList& devices, cl_device_id handle);

constexpr cl_command_queue_properties host_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

} // namespace headrace::opencl
