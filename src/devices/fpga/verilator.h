#pragma once

#include "devices/fpga/model_interface.h"
#include "runtime/fpga_design.h"
#include "support/disk_cache.h"

#include <memory>

namespace headrace::fpga_device {

/// Has Verilator and Clang turn a design and its bench into a library, unless the cache has that,
/// and loads it. Throws InputError if a tool is missing, and InternalError if one fails.
std::shared_ptr<const HeadraceModel> load_model(const FpgaDesign& design, bool has_waveform,
                                                const DiskCache& cache);

} // namespace headrace::fpga_device
