#pragma once

#include "devices/cpu/mapping.h"
#include "devices/cpu/version.h"

#include <cstdint>
#include <vector>

namespace headrace::cpu_device {

/// The memory that one thread runs kernels in. It only grows, so a launch rarely allocates.
class Workspace {
public:
  static Workspace& of_this_thread();

  /// Makes room for `version` to run `launch`. Throws std::bad_alloc.
  void prepare(const Version& version, const CpuLaunch& launch, std::uint64_t local_bytes);

  /// Runs prepared code, in the floating-point mode that OpenCL specifies.
  void run(const Version& version, const CpuLaunch& launch, const CpuBox& box);

  // These serve the launches that this thread makes.
  Mapping arguments;
  Mapping print_buffer;
  Observation observation;

private:
  Mapping local_memory_;
  Mapping frames_;
  Mapping stack_;
};

} // namespace headrace::cpu_device
