#include "api/opencl/platform.h"
#include "devices/devices.h"

namespace headrace::opencl {

std::vector<std::shared_ptr<Device>> offered_devices(const Settings& settings) {
  return open_devices(settings);
}

} // namespace headrace::opencl
