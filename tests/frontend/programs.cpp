#include "frontend/programs.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include <stdexcept>

namespace headrace::frontend {
namespace {

Module module_of(ModuleResult result) {
  if (result.status != BuildStatus::success)
    throw std::runtime_error(result.log);
  return std::move(result.module);
}

} // namespace

CompileRequest request_for(std::string source, Options options) {
  Dialect dialect{.extensions = {"cl_khr_fp64", "cl_khr_byte_addressable_store"},
                  .features = {"__opencl_c_fp64", "__opencl_c_int64"}};
  for (const std::string kind : {"global_int32", "local_int32", "int64"})
    for (const char* level : {"_base_atomics", "_extended_atomics"})
      dialect.extensions.push_back("cl_khr_" + kind + level);
  return {.source = {"k.cl", std::move(source)}, .options = std::move(options), .dialect = dialect};
}

std::string object_of(std::string source, Options options) {
  return module_of(compile(request_for(std::move(source), std::move(options)))).bitcode;
}

Module executable_of(std::string source, Options options) {
  return module_of(link({.bitcodes = {object_of(std::move(source), std::move(options))}}));
}

std::string loaded_ir(std::string source, Options options, LoadOptions load) {
  llvm::LLVMContext context;
  const Module program = executable_of(std::move(source), std::move(options));
  const LoadedKernel kernel = load_kernel(context, program.bitcode, "k", load);
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (llvm::verifyModule(*kernel.module, &stream))
    throw std::logic_error(text);
  stream << *kernel.module;
  return text;
}

} // namespace headrace::frontend
