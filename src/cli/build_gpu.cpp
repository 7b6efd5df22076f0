#include "cli/build_targets.h"
#include "cli/program.h"
#include "runtime/compiler_library.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/scratch_folder.h"

#include <fmt/format.h>

#include <regex>

namespace headrace::cli {
namespace {

/// What NVIDIA's assembler says of the code, or nothing where it is not installed.
std::optional<ProcessResult> assemble(const GpuCode& code, unsigned architecture) {
  const ScratchFolder folder;
  write_file(folder / "kernel.ptx", code.ptx);
  try {
    return run_process({"ptxas", "-v", fmt::format("-arch=sm_{}", architecture), "kernel.ptx"},
                       folder.path(), "nvidia-cuda-toolkit");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The number that precedes `words`.
std::uint64_t figure(const std::string& log, const std::string& words) {
  std::smatch found;
  if (!std::regex_search(log, found, std::regex("(\\d+) " + words)))
    throw InputError(fmt::format("ptxas did not report the {}:\n{}", words, log));
  return std::stoull(found[1]);
}

/// Adds a kernel's line to `text`, and returns its part of the report.
Json describe_kernel(const std::string& name, const GpuCode& code, unsigned architecture,
                     std::string& text) {
  Json report{{"name", name},
              {"ptx", name + ".ptx"},
              {"entry", code.entry},
              {"local_bytes", code.local_bytes}};
  text += fmt::format("{}: {} bytes of shared memory", name, code.local_bytes);
  const std::optional<ProcessResult> assembled = assemble(code, architecture);
  if (!assembled) {
    text += " (install ptxas to see registers and spills)\n";
    return report;
  }
  if (!assembled->succeeded)
    throw InputError(fmt::format("ptxas refuses kernel '{}':\n{}", name, assembled->output));
  const std::uint64_t registers = figure(assembled->output, "registers");
  const std::uint64_t spills = figure(assembled->output, "bytes spill stores");
  const std::uint64_t stack = figure(assembled->output, "bytes stack frame");
  text += fmt::format(", {} registers, {} bytes of spills, {} bytes of stack\n", registers, spills,
                      stack);
  report.update({{"registers", registers}, {"spill_bytes", spills}, {"stack_bytes", stack}});
  return report;
}

} // namespace

BuildProducts build_for_gpu(const Module& module, const BuildOptions& options,
                            const Settings& settings) {
  BuildProducts products;
  const unsigned architecture = options.gpu_architecture;
  Json kernels = Json::array();
  for (const Signature& kernel : module.kernels) {
    const GpuResult result = compiler().generate_gpu({.bitcode = module.bitcode,
                                                      .kernel = kernel.name,
                                                      .architecture = architecture,
                                                      .dump = settings.dump.inside(kernel.name)});
    Output::log(result.log);
    if (!result.code)
      fail_build(options.source);
    kernels.push_back(describe_kernel(kernel.name, *result.code, architecture, products.text));
    products.files[kernel.name + ".ptx"] = result.code->ptx;
  }
  products.report = {{"architecture", architecture}, {"kernels", kernels}};
  return products;
}

} // namespace headrace::cli
