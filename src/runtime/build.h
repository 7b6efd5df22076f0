#pragma once

#include "runtime/compiler.h"
#include "runtime/compiler_library.h"
#include "runtime/device.h"
#include "support/disk_cache.h"
#include "support/settings.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace headrace {

/// A module as one device has it.
struct Build {
  BuildStatus status = BuildStatus::failure;
  std::string log; ///< The front end's, then the device's.
  std::shared_ptr<const Module> module;
  /// In the order of Module::kernels. Only an executable has them.
  std::vector<std::shared_ptr<DeviceKernel>> kernels;
};

/// Fails a result whose kernels have pipes, as a program binary's may, if `device` has none.
void refuse_foreign_pipes(ModuleResult& result, const Device& device);

/// Has `device` build the executable in `result`, unless `result` is a failure.
Build build_on_device(ModuleResult result, Device& device);

/// The compiler behind the disk cache. What the cache holds is built without loading LLVM.
///
/// It is thread-safe. A fault in the program is reported in the result. It throws InputError if a
/// dump cannot be written, and InternalError if the compiler cannot be loaded.
class Builder {
public:
  using LoadCompiler = std::function<const Compiler&()>;

  explicit Builder(const Settings& settings, LoadCompiler load_compiler = compiler);

  /// Source to an object.
  [[nodiscard]] ModuleResult compile(const CompileRequest& request) const;
  [[nodiscard]] ModuleResult link(const LinkRequest& request) const;
  /// Source to an executable.
  [[nodiscard]] ModuleResult compile_and_link(const CompileRequest& request) const;
  /// Source to kernels that `device` can run. The device's dialect replaces the request's.
  [[nodiscard]] Build build(CompileRequest request, Device& device) const;

private:
  using Step = std::function<ModuleResult()>;

  [[nodiscard]] ModuleResult cached(const std::string& key, const Step& step) const;
  [[nodiscard]] ModuleResult from_source(std::string_view goal, const CompileRequest& request,
                                         const Step& step) const;

  Dump dump_;
  DiskCache cache_;
  LoadCompiler load_compiler_;
};

} // namespace headrace
