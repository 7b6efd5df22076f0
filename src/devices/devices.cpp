#include "devices/devices.h"

#include "devices/cpu/cpu_device.h"
#include "devices/fpga/fpga_devices.h"
#include "devices/gpu/cuda_driver.h"
#include "devices/gpu/gpu_device.h"
#include "support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace headrace {
namespace {

struct Kind {
  std::string_view id;
  bool is_real; ///< No program should pick a simulator by accident.
  std::shared_ptr<Device> (*open)(const Settings&); ///< Null for an absent one that is not listed.
};

std::shared_ptr<Device> open_gpu(const Settings& settings) try {
  using namespace gpu_device;
  return open(settings, open_cuda_driver(cuda::open_library()));
} catch (const InputError& error) {
  if (settings.devices.empty())
    return nullptr;
  throw InputError(
      fmt::format("the device 'gpu' needs an NVIDIA GPU and its driver: {}", error.what()));
}

constexpr std::array kinds{
    Kind{"cpu", true, [](const Settings& settings) { return cpu_device::open(settings); }},
    Kind{"gpu", true, open_gpu},
    Kind{"fpga-sw", false, fpga_device::open_sw},
    Kind{"fpga-rtl", false, fpga_device::open_rtl},
};

const Kind& find_kind(std::string_view id) {
  std::vector<std::string_view> known;
  for (const Kind& kind : kinds) {
    if (kind.id == id)
      return kind;
    known.push_back(kind.id);
  }
  throw InputError(
      fmt::format("there is no device '{}'; the devices are: {}", id, fmt::join(known, ", ")));
}

} // namespace

std::vector<std::shared_ptr<Device>> open_devices(const Settings& settings) {
  std::vector<std::shared_ptr<Device>> devices;
  for (const std::string& id : settings.devices) {
    if (std::ranges::count(settings.devices, id) > 1)
      throw InputError(fmt::format("the device '{}' is listed twice", id));
    devices.push_back(find_kind(id).open(settings));
  }
  for (const Kind& kind : kinds)
    if (settings.devices.empty() && kind.is_real)
      devices.push_back(kind.open(settings));
  std::erase(devices, nullptr);
  return devices;
}

} // namespace headrace
