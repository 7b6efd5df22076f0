#include "api/opencl/platform.h"
#include "devices/devices.h"
#include "gpu/fake_cuda.h"
#include "runtime/remote_device.h"

namespace headrace::opencl {

std::vector<std::shared_ptr<Device>> offered_devices(const Settings& settings) {
  Settings real = settings;
  real.devices = {};
  std::vector<std::shared_ptr<Device>> devices = open_devices(real);
  // The GPU stays last, since it may be absent.
  devices.insert(devices.begin() + 1, {std::make_shared<test::RemoteDevice>(devices.front()),
                                       test::FakeCuda::open_device(settings)});
  return devices;
}

} // namespace headrace::opencl
