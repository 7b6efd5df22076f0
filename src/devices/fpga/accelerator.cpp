#include "devices/cpu/host.h"
#include "devices/fpga/fpga_devices.h"
#include "runtime/fpga_design.h"

#include <fmt/core.h>

namespace headrace::fpga_device {

DeviceInfo describe_accelerator(std::string id, std::string_view engine) {
  const FpgaRequest defaults;
  const std::uint64_t group = defaults.max_group_size;
  DeviceInfo info{.id = std::move(id),
                  .name = fmt::format("Headrace FPGA ({})", engine),
                  .type = DeviceType::accelerator,
                  .dialect = cpu_device::describe_host(1).dialect,
                  .clock_mhz = static_cast<unsigned>(defaults.clock_mhz),
                  .global_bytes = fpga_buffer_limit,
                  .local_bytes = std::uint64_t{64} << 10,
                  .max_group_size = group,
                  .max_group_shape = {group, group, group},
                  .concurrent_commands = 256};
  info.dialect.extensions.emplace_back(fpga_extension);
  return info;
}

} // namespace headrace::fpga_device
