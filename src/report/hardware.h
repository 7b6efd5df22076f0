#pragma once

#include "runtime/fpga_design.h"

#include <nlohmann/json_fwd.hpp>

#include <span>
#include <string>

namespace headrace::report {

/// The report on a design for people. Its lines on pipelining are worded as the vendor's are.
std::string hardware_text(const Signature& kernel, const FpgaDesign& design);

/// The same for scripts, with the design's files, registers and pipes.
nlohmann::ordered_json hardware_json(const Signature& kernel, const FpgaDesign& design);

/// The vendor's description of kernels' ports and arguments. There is a design for each kernel.
std::string kernel_xml(std::span<const Signature> kernels, std::span<const FpgaDesign> designs);

} // namespace headrace::report
