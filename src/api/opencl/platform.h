#pragma once

#include "api/opencl/device.h"
#include "api/opencl/handle.h"
#include "runtime/build.h"

#include <deque>

namespace headrace::opencl {

constexpr cl_version opencl_version = CL_MAKE_VERSION(3, 0, 0);
constexpr std::string_view opencl_version_text = "OpenCL 3.0 Headrace " HEADRACE_VERSION;
constexpr std::string_view vendor_name = "Headrace";

/// The platform's devices. Whatever links the API defines it, so that a test can add its own.
std::vector<std::shared_ptr<Device>> offered_devices(const Settings& settings);

class Platform : public Handle<Platform, cl_platform_id, CL_INVALID_PLATFORM> {
public:
  /// Never destroyed, so that the host's exit handlers may still make calls.
  static Platform& instance();
  /// A null handle means this platform too.
  static Platform& from_optional(cl_platform_id handle) {
    return handle ? from(handle) : instance();
  }

  /// Those that a mask of CL_DEVICE_TYPE bits asks for. There may be none.
  [[nodiscard]] DeviceList devices(cl_device_type types);
  /// Only a platform that has devices has one.
  [[nodiscard]] const Builder& builder() const { return *builder_; }
  /// Why there are no devices, if the settings are bad.
  [[nodiscard]] const std::string& fault() const { return fault_; }

private:
  Platform();

  std::deque<DeviceHandle> devices_;
  std::optional<Builder> builder_;
  bool any_device_type_ = false;
  std::string fault_;
};

} // namespace headrace::opencl
