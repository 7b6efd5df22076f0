#pragma once

#include "runtime/cpu_code.h"

#include <csetjmp>

namespace headrace::cpu_device {

/// While it lives, it serves the pipe accesses of the code that its thread runs.
class PipeServer {
public:
  enum class Outcome { moved, refused, abandon_kernel };

  PipeServer();
  PipeServer(const PipeServer&) = delete;
  PipeServer& operator=(const PipeServer&) = delete;

  /// What code calls.
  static CpuPipeFunction serve_this_thread;

  /// Calls a kernel's entry, which returns early if it is abandoned.
  static void enter(CpuEntry* entry, const CpuLaunch& launch, const CpuBox& box,
                    std::byte* local_memory, std::byte* frames);

protected:
  ~PipeServer();
  virtual Outcome serve(const CpuPipeAccess& access, void* word) noexcept = 0;

private:
  std::jmp_buf exit_{};
  bool is_abandoned_ = false;
};

} // namespace headrace::cpu_device
