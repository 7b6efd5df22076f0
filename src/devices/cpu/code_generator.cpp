#include "devices/cpu/code_generator.h"

#include "devices/cpu/code_format.h"
#include "devices/cpu/host.h"
#include "runtime/compiler_library.h"
#include "support/digest.h"

#include <fmt/core.h>

#include <utility>

namespace headrace::cpu_device {
namespace {

/// Never destroyed, as a kernel may be built while the process exits.
const std::string& machine_identity() {
  static const auto* identity = new std::string(digest(host_identity() + compiler_identity()));
  return *identity;
}

} // namespace

CpuResult generate_with_llvm(const CpuRequest& request) {
  return compiler().generate_cpu(request);
}

CpuRequest general_request(const Settings& settings, const Module& module, std::string kernel) {
  return {.bitcode = module.bitcode,
          .kernel = std::move(kernel),
          .cpu = settings.cpu,
          .simd_width = settings.simd_width,
          .spill_threshold = settings.spill_threshold,
          .dump = settings.dump};
}

CodeGenerator::CodeGenerator(Settings settings, std::shared_ptr<const Module> module,
                             Generate generate)
    : settings_(std::move(settings)), module_(std::move(module)), generate_(std::move(generate)),
      cache_(settings_.cache_dir, settings_.dump.enabled() ? 0 : settings_.cache_size),
      bitcode_digest_(digest(module_->bitcode)) {}

CpuResult CodeGenerator::generate(const std::string& kernel, const LaunchFacts& facts, bool tuned,
                                  const std::atomic<bool>* cancelled) const {
  CpuRequest request = general_request(settings_, *module_, kernel);
  request.facts = facts;
  request.tuned = tuned;
  request.cancelled = cancelled;
  const std::string version = bitcode_digest_ + describe_request(request);
  request.dump = request.dump.inside(
      fmt::format("{:.200}-{}-{:.8}", kernel, tuned ? "tuned" : "general", digest(version)));

  const std::string key = machine_identity() + version;
  if (const std::optional<std::string> bytes = cache_.find(key))
    if (std::optional<CpuResult> cached = read_code(*bytes))
      return std::move(*cached);
  CpuResult result = generate_(request);
  // Nothing else shows why a version failed in the background.
  if (!result.log.empty())
    request.dump.write(DumpKind::log, "version.log", result.log);
  if (result.code)
    cache_.store(key, write_code(result));
  return result;
}

} // namespace headrace::cpu_device
