#pragma once

#include "runtime/device.h"
#include "support/settings.h"

#include <memory>

namespace headrace::fpga_device {

/// What fpga-sw and fpga-rtl have in common, so that a program is the same on both.
DeviceInfo describe_accelerator(std::string id, std::string_view engine);

/// Runs kernels on the CPU back end, each on the thread that launches it, with pipes between them.
std::shared_ptr<Device> open_sw(const Settings& settings);

/// Runs a kernel's Verilog in Verilator.
std::shared_ptr<Device> open_rtl(const Settings& settings);

} // namespace headrace::fpga_device
