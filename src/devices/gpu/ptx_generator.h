#pragma once

#include "devices/versions/assumptions.h"
#include "runtime/compiler.h"
#include "support/disk_cache.h"
#include "support/settings.h"

#include <functional>

namespace headrace::gpu_device {

using Generate = std::function<GpuResult(const GpuRequest&)>;

/// Loads the compiler, and has it generate the code.
GpuResult generate_with_llvm(const GpuRequest& request);

/// The PTX back end for one executable and one GPU, behind the disk cache. It is thread-safe.
class PtxGenerator {
public:
  PtxGenerator(const Settings& settings, std::shared_ptr<const Module> module,
               unsigned architecture, Generate generate);

  [[nodiscard]] const Module& module() const { return *module_; }

  /// The last two are as in GpuRequest. Throws InputError with the compiler's log.
  [[nodiscard]] GpuCode generate(const Signature& kernel, const Assumptions& assumptions,
                                 std::uint64_t largest_block,
                                 const std::atomic<bool>* cancelled) const;

private:
  std::shared_ptr<const Module> module_;
  unsigned architecture_;
  Generate generate_;
  Dump dump_;
  DiskCache cache_;
  std::string bitcode_digest_;
};

} // namespace headrace::gpu_device
