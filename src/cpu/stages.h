#pragma once

#include "runtime/cpu_code.h"

namespace llvm {
class Function;
}

namespace headrace::cpu {

/// The ends of the stages of one compilation, where it is dumped and can be cancelled.
class Stages {
public:
  explicit Stages(const CpuRequest& request) : request_(request) {}

  /// Throws InputError if the request is cancelled.
  void reached(std::string_view stage, const llvm::Function& function);

private:
  const CpuRequest& request_;
  unsigned count_ = 0;
};

} // namespace headrace::cpu
