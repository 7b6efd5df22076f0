#pragma once

#include "devices/cpu/mapping.h"
#include "runtime/cpu_code.h"

namespace headrace::cpu_device {

/// A CodeImage that can be called. Its pages are never writable and executable at once.
class LoadedCode {
public:
  /// Throws InternalError or std::bad_alloc.
  explicit LoadedCode(const CodeImage& image);

  [[nodiscard]] CpuEntry* entry() const { return entry_; }

private:
  Mapping pages_;
  CpuEntry* entry_;
};

} // namespace headrace::cpu_device
