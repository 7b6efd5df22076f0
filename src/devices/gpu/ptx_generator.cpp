#include "devices/gpu/ptx_generator.h"

#include "runtime/compiler_library.h"
#include "support/digest.h"
#include "support/error.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace headrace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuCode, ptx, entry, writes, sees_groups, prints, local_bytes)

namespace gpu_device {
namespace {

using nlohmann::json;

constexpr std::string_view header = "HEADRACE-GPU-CODE 1\n";

std::string write_code(const GpuCode& code) {
  std::string bytes(header);
  json::to_cbor(code, bytes);
  return bytes;
}

std::optional<GpuCode> read_code(std::string_view bytes) try {
  if (!bytes.starts_with(header))
    return std::nullopt;
  return json::from_cbor(bytes.substr(header.size())).get<GpuCode>();
} catch (const json::exception&) {
  return std::nullopt;
}

std::string describe(const Assumptions& assumptions) {
  const auto& [distinct_buffers, is_small, values] = assumptions;
  std::string text = fmt::format("{} {}", distinct_buffers, is_small);
  for (const auto [place, value] : values)
    text += fmt::format(" {}={}", place, value);
  return text;
}

} // namespace

GpuResult generate_with_llvm(const GpuRequest& request) {
  return compiler().generate_gpu(request);
}

PtxGenerator::PtxGenerator(const Settings& settings, std::shared_ptr<const Module> module,
                           unsigned architecture, Generate generate)
    : module_(std::move(module)), architecture_(architecture), generate_(std::move(generate)),
      dump_(settings.dump), cache_(settings.cache_dir, dump_.enabled() ? 0 : settings.cache_size),
      bitcode_digest_(digest(module_->bitcode)) {}

GpuCode PtxGenerator::generate(const Signature& kernel, const Assumptions& assumptions,
                               std::uint64_t largest_block,
                               const std::atomic<bool>* cancelled) const {
  const std::string version = fmt::format("{} {} sm_{} {} {}", bitcode_digest_, kernel.name,
                                          architecture_, largest_block, describe(assumptions));
  const std::string key = fmt::format("ptx {} {}", compiler_identity(), version);
  if (const std::optional<std::string> bytes = cache_.find(key))
    if (std::optional<GpuCode> cached = read_code(*bytes))
      return std::move(*cached);

  GpuResult result = generate_(
      {.bitcode = module_->bitcode,
       .kernel = kernel.name,
       .facts = assumptions.as_facts(kernel.parameters.size()),
       .architecture = architecture_,
       .largest_block = largest_block,
       .dump = dump_.inside(fmt::format("{:.200}-gpu-{:.8}", kernel.name, digest(version))),
       .cancelled = cancelled});
  if (!result.code)
    throw InputError(result.log);
  cache_.store(key, write_code(*result.code));
  return std::move(*result.code);
}

} // namespace gpu_device
} // namespace headrace
