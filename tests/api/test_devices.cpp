#include "api/opencl/platform.h"
#include "devices/devices.h"
#include "runtime/remote_device.h"

namespace headrace::opencl {

std::vector<std::shared_ptr<Device>> offered_devices(const Settings& settings) {
  Settings only_cpu = settings;
  only_cpu.devices = {"cpu"};
  const std::shared_ptr<Device> cpu = open_devices(only_cpu).front();
  return {cpu, std::make_shared<test::RemoteDevice>(cpu)};
}

} // namespace headrace::opencl
