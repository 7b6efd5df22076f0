#include "runtime/compiler.h"

#include "cpu/generate.h"
#include "fpga/generate.h"
#include "frontend/frontend.h"
#include "frontend/large_stack.h"
#include "gpu/generate.h"
#include "support/error.h"

#include <fmt/format.h>

namespace headrace {
namespace {

/// Runs a back end, and puts whatever it throws in the log of an empty result.
template <typename Generate>
auto guarded(const std::string& kernel, Generate generate) {
  decltype(generate()) result;
  try {
    frontend::run_on_large_stack([&] { result = generate(); });
  } catch (const InputError& error) {
    result.log = fmt::format("error: {}\n", error.what());
  } catch (const std::exception& error) {
    result.log = fmt::format("internal error in kernel '{}': {}\n", kernel, error.what());
  }
  return result;
}

class LlvmCompiler final : public Compiler {
public:
  [[nodiscard]] ModuleResult compile(const CompileRequest& request) const override {
    return frontend::compile(request);
  }

  [[nodiscard]] ModuleResult link(const LinkRequest& request) const override {
    return frontend::link(request);
  }

  [[nodiscard]] CpuResult generate_cpu(const CpuRequest& request) const override {
    return guarded(request.kernel, [&] { return cpu::generate(request); });
  }

  [[nodiscard]] GpuResult generate_gpu(const GpuRequest& request) const override {
    return guarded(request.kernel, [&] { return gpu::generate(request); });
  }

  [[nodiscard]] FpgaResult generate_fpga(const FpgaRequest& request) const override {
    return guarded(request.kernel.name, [&] { return fpga::generate(request); });
  }
};

} // namespace
} // namespace headrace

extern "C" [[gnu::visibility("default")]] const headrace::Compiler* headrace_compiler() {
  static constexpr headrace::LlvmCompiler compiler;
  return &compiler;
}
