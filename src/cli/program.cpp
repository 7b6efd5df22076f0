#include "cli/program.h"

#include "runtime/build.h"
#include "runtime/module_format.h"
#include "runtime/options.h"
#include "support/error.h"
#include "support/files.h"

#include <utility>

namespace headrace::cli {

Module load_program(const SourceOptions& options, const Settings& settings, const Device& device) {
  std::string text = read_file(options.file);
  ModuleResult result;
  std::optional<ProgramBinary> binary = read_program_binary(text);
  if (binary && binary->kind == ModuleKind::executable) {
    result = {.status = BuildStatus::success, .module = std::move(binary->module)};
    refuse_foreign_pipes(result, device);
  } else if (text.find('\0') != std::string::npos) {
    throw InputError(options.file + " is neither OpenCL C nor an executable program binary");
  } else {
    CompileRequest request{.source = {options.file, std::move(text)},
                           .options = split_options(options.build_options),
                           .dialect = device.info().dialect};
    for (const std::string& macro : options.macros)
      request.options.insert(request.options.end(), {"-D", macro});
    for (const std::string& folder : options.include_folders)
      request.options.insert(request.options.end(), {"-I", folder});
    result = Builder(settings).compile_and_link(request);
  }

  Output::log(result.log);
  if (result.status != BuildStatus::success)
    fail_build(options);
  if (result.module.kernels.empty())
    throw InputError(options.file + " has no kernel");
  return std::move(result.module);
}

void fail_build(const SourceOptions& options) {
  throw InputError("cannot build " + options.file);
}

} // namespace headrace::cli
