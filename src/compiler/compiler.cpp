#include "runtime/compiler.h"

#include "cpu/generate.h"
#include "frontend/frontend.h"
#include "frontend/large_stack.h"
#include "support/error.h"

#include <fmt/format.h>

namespace headrace {
namespace {

class LlvmCompiler final : public Compiler {
public:
  [[nodiscard]] ModuleResult compile(const CompileRequest& request) const override {
    return frontend::compile(request);
  }

  [[nodiscard]] ModuleResult link(const LinkRequest& request) const override {
    return frontend::link(request);
  }

  [[nodiscard]] CpuResult generate_cpu(const CpuRequest& request) const override {
    CpuResult result;
    try {
      frontend::run_on_large_stack([&] { result = cpu::generate(request); });
    } catch (const InputError& error) {
      result.log = fmt::format("error: {}\n", error.what());
    } catch (const std::exception& error) {
      result.log = fmt::format("internal error in kernel '{}': {}\n", request.kernel, error.what());
    }
    return result;
  }
};

} // namespace
} // namespace headrace

extern "C" [[gnu::visibility("default")]] const headrace::Compiler* headrace_compiler() {
  static constexpr headrace::LlvmCompiler compiler;
  return &compiler;
}
