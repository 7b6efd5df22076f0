#pragma once

#include "runtime/compiler.h"
#include "support/disk_cache.h"
#include "support/settings.h"

#include <functional>
#include <memory>
#include <string>

namespace headrace::cpu_device {

using Generate = std::function<CpuResult(const CpuRequest&)>;

/// Loads the compiler, and has it generate the code.
CpuResult generate_with_llvm(const CpuRequest& request);

/// A request for a kernel's general version, as `settings` would have it.
CpuRequest general_request(const Settings& settings, const Module& module, std::string kernel);

/// The CPU back end for one executable, behind the disk cache. It is thread-safe.
class CodeGenerator {
public:
  CodeGenerator(Settings settings, std::shared_ptr<const Module> module, Generate generate);

  [[nodiscard]] const Module& module() const { return *module_; }

  [[nodiscard]] CpuResult generate(const std::string& kernel, const LaunchFacts& facts, bool tuned,
                                   const std::atomic<bool>* cancelled) const;

private:
  Settings settings_;
  std::shared_ptr<const Module> module_;
  Generate generate_;
  DiskCache cache_;
  std::string bitcode_digest_;
};

} // namespace headrace::cpu_device
