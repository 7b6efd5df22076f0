#pragma once

#include "devices/cpu/loaded_code.h"
#include "devices/versions/assumptions.h"

#include <utility>

namespace headrace::cpu_device {

struct Version : KernelVersion {
  Version(KernelVersion kind, CpuCode code)
      : KernelVersion(std::move(kind)), loaded(std::exchange(code.image, {})),
        code(std::move(code)) {}

  LoadedCode loaded;
  CpuCode code; ///< Without its image.
};

} // namespace headrace::cpu_device
