#include "frontend/module_result.h"

#include "frontend/bitcode.h"
#include "frontend/large_stack.h"
#include "frontend/signatures.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

/// LLVM's own handler prints, and ends the process after an error.
void log_diagnostic(const llvm::DiagnosticInfo* diagnostic, void* log) {
  llvm::raw_string_ostream stream(*static_cast<std::string*>(log));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  stream << llvm::LLVMContext::getDiagnosticMessagePrefix(diagnostic->getSeverity()) << ": ";
  diagnostic->print(printer);
  stream << '\n';
}

} // namespace

ModuleResult run_module_step(const ModuleStep& step) {
  ModuleResult result;
  try {
    run_on_large_stack([&] {
      llvm::LLVMContext context;
      context.setDiagnosticHandlerCallBack(log_diagnostic, &result.log);
      const std::unique_ptr<llvm::Module> module = step(context, result);
      if (!module)
        return;
      result.module.kernels = read_signatures(*module);
      result.module.bitcode = write_bitcode(*module);
      result.status = BuildStatus::success;
    });
  } catch (const std::exception& error) {
    result.log += fmt::format("error: {}\n", error.what());
  }
  return result;
}

} // namespace headrace::frontend
