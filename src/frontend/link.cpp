#include "frontend/bitcode.h"
#include "frontend/check_program.h"
#include "frontend/frontend.h"
#include "frontend/link_errors.h"
#include "frontend/lower_printf.h"
#include "frontend/module_result.h"
#include "frontend/pipes.h"
#include "support/error.h"

#include <llvm/Linker/Linker.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

bool is_sole_definition(const llvm::GlobalValue* value) {
  return value && value->hasExternalLinkage() && !value->isDeclaration();
}

/// LLVM's linker would find these too, but gives no position and stops at the first.
void check_duplicates(const llvm::Module& program, const llvm::Module& part, LinkErrors& errors) {
  for (const llvm::GlobalValue& value : part.global_values()) {
    const llvm::GlobalValue* earlier = program.getNamedValue(value.getName());
    if (is_sole_definition(&value) && is_sole_definition(earlier)) {
      errors.error(value, fmt::format("duplicate definition of '{}'", source_name(value)));
      if (llvm::isa<llvm::Function>(earlier))
        errors.note(*earlier, "the other definition is here");
    }
  }
}

/// Null after an error.
std::unique_ptr<llvm::Module> join(llvm::LLVMContext& context, std::span<const std::string> parts,
                                   LinkErrors& errors) {
  if (parts.empty())
    throw InputError("there is nothing to link");
  std::unique_ptr<llvm::Module> program = read_bitcode(context, parts.front());
  llvm::Linker linker(*program);
  for (const std::string& bitcode : parts.subspan(1)) {
    std::unique_ptr<llvm::Module> part = read_bitcode(context, bitcode);
    check_duplicates(*program, *part, errors);
    if (!errors.empty() || linker.linkInModule(std::move(part)))
      return nullptr;
  }
  return program;
}

} // namespace

ModuleResult link(const LinkRequest& request) {
  return run_module_step([&](llvm::LLVMContext& context, ModuleResult& result) {
    LinkErrors errors;
    std::unique_ptr<llvm::Module> program = join(context, request.bitcodes, errors);
    if (program && !request.library) {
      check_program(*program, errors);
      check_pipes(*program, errors);
      result.module.print_strings = lower_printf(*program, errors);
    }
    result.log += errors.log();
    return errors.empty() ? std::move(program) : nullptr;
  });
}

} // namespace headrace::frontend
