#include "frontend/build_options.h"
#include "frontend/frontend.h"
#include "frontend/link_errors.h"
#include "frontend/module_result.h"
#include "frontend/pipes.h"
#include "frontend/run_clang.h"
#include "frontend/source_files.h"
#include "support/error.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

/// Clang declares a built-in function only when it finds nothing else of that name, so a program's
/// own overload hides all the others. Only such programs pay for the header that declares them.
ClangResult parse(llvm::LLVMContext& context, SourceFiles files,
                  std::span<const std::string> arguments) {
  ClangResult result = run_clang(context, files, arguments);
  if (!result.overloads_builtin)
    return result;
  files.first_arguments.insert(files.first_arguments.end(), {"-include", declarations_path});
  return run_clang(context, files, arguments);
}

/// In C99 an `inline` function promises a definition elsewhere. Kernels never supply one.
void keep_inline_definitions(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (function.hasAvailableExternallyLinkage())
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
}

/// Lists such as `llvm.used` would drag their members into every kernel.
void drop_linker_lists(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
    if (variable.hasAppendingLinkage())
      variable.eraseFromParent();
}

/// Clang takes an unsigned index never to point backwards, but `row[get_local_id(0) - 1]` does.
void allow_negative_indices(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
        address->setNoWrapFlags(address->getNoWrapFlags().withoutNoUnsignedWrap());
}

/// The library's `sqrt` lets a back end estimate, and the bare intrinsic does not.
void round_sqrt_correctly(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    llvm::Type* type = function.getReturnType();
    if (function.isDeclaration() && function.getName().starts_with("_Z4sqrt") &&
        type->isFPOrFPVectorTy()) {
      function.replaceAllUsesWith(
          llvm::Intrinsic::getOrInsertDeclaration(&module, llvm::Intrinsic::sqrt, type));
      function.eraseFromParent();
    }
  }
}

} // namespace

ModuleResult compile(const CompileRequest& request) {
  BuildOptions options;
  try {
    options = translate_options(request.options, request.dialect);
  } catch (const InputError& error) {
    return {.status = BuildStatus::bad_options, .log = fmt::format("error: {}\n", error.what())};
  }

  return run_module_step([&](llvm::LLVMContext& context, ModuleResult& result) {
    ClangResult parsed =
        parse(context, open_source_files(request, result.dependencies), options.clang_arguments);
    result.log += parsed.log;
    result.repeatable = !parsed.read_clock;
    if (parsed.module) {
      LinkErrors errors;
      lower_hints(*parsed.module, parsed.hints);
      lower_pipes(*parsed.module, parsed.hints.pipe_depths, errors);
      result.log += errors.log();
      if (!errors.empty())
        return std::unique_ptr<llvm::Module>();
      keep_inline_definitions(*parsed.module);
      drop_linker_lists(*parsed.module);
      allow_negative_indices(*parsed.module);
      if (options.correctly_rounded_sqrt)
        round_sqrt_correctly(*parsed.module);
    }
    return std::move(parsed.module);
  });
}

} // namespace headrace::frontend
