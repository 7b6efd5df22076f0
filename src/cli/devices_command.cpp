#include "cli/commands.h"
#include "devices/devices.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace headrace::cli {
namespace {

std::string_view type_name(DeviceType type) {
  return type == DeviceType::cpu ? "CPU" : type == DeviceType::gpu ? "GPU" : "ACCELERATOR";
}

} // namespace

void devices_command(const Settings& settings, const Output& output) {
  std::string text;
  Json devices = Json::array();
  for (const std::shared_ptr<Device>& device : open_devices(settings)) {
    const DeviceInfo& info = device->info();
    text += fmt::format("{:9} {}: {} compute unit{}, {:.1f} GiB\n", info.id, info.name,
                        info.compute_units, info.compute_units == 1 ? "" : "s",
                        info.global_bytes / 0x1p30);
    devices.push_back({{"id", info.id},
                       {"name", info.name},
                       {"type", type_name(info.type)},
                       {"compute_units", info.compute_units},
                       {"vector_bytes", info.vector_bytes},
                       {"global_bytes", info.global_bytes},
                       {"local_bytes", info.local_bytes},
                       {"max_group_size", info.max_group_size},
                       {"extensions", info.dialect.extensions}});
  }
  output.result(text, {{"devices", devices}});
}

} // namespace headrace::cli
