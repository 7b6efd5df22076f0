#pragma once

#include "support/dump.h"

#include <atomic>

namespace llvm {
class Function;
}

namespace headrace::transform {

/// The ends of the stages of one compilation, where it is dumped and can be cancelled.
class Stages {
public:
  Stages(const Dump& dump, const std::atomic<bool>* cancelled)
      : dump_(dump), cancelled_(cancelled) {}

  /// Throws InputError if it is cancelled.
  void reached(std::string_view stage, const llvm::Function& function);

private:
  const Dump& dump_;
  const std::atomic<bool>* cancelled_;
  unsigned count_ = 0;
};

} // namespace headrace::transform
