#include "frontend/build_options.h"

#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <fmt/format.h>

namespace headrace::frontend {
namespace {

using llvm::StringRef;

constexpr StringRef correctly_rounded = "-cl-fp32-correctly-rounded-divide-sqrt";

constexpr StringRef fixed_arguments[] = {
    "-triple", "nvptx64-unknown-unknown", "-xcl", "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info", "-nostdsysteminc", "-nobuiltininc", "-fgnuc-version=4.2.1",
    "-fno-gnu-inline-asm", "-ferror-limit", "20", "-U__NVPTX__", "-U__PTX__",
    "-D__OPENCL_VERSION__=300",
    // No pass runs. The level only makes Clang emit lifetimes and leave out `optnone`.
    "-O2", "-ffp-contract=on",
    // Real kernels pun types and pass uninitialised values around.
    "-relaxed-aliasing", "-no-enable-noundef-analysis",
    // Version 5 would hash every source file.
    "-debug-info-kind=line-tables-only", "-dwarf-version=4", "-fdebug-compilation-dir=."};

constexpr StringRef passed_on[] = {"-w", "-cl-single-precision-constant", correctly_rounded};

/// These permit something and require nothing. Ignoring them keeps results the same at every
/// width and on every device.
constexpr StringRef ignored[] = {"-cl-denorms-are-zero",
                                 "-cl-finite-math-only",
                                 "-cl-kernel-arg-info",
                                 "-cl-mad-enable",
                                 "-cl-no-signed-zeroes",
                                 "-cl-no-signed-zeros",
                                 "-cl-no-subgroup-ifp",
                                 "-cl-opt-disable",
                                 "-cl-strict-aliasing",
                                 "-cl-uniform-work-group-size",
                                 "-cl-unsafe-math-optimizations",
                                 "-g",
                                 "-O",
                                 "-O0",
                                 "-O1",
                                 "-O2",
                                 "-O3"};

constexpr StringRef vendor_prefixes[] = {"-cl-nv-", "-cl-intel-", "-cl-arm-"};

constexpr StringRef standards[] = {"CL1.0", "CL1.1", "CL1.2", "CL3.0"};

bool is_ignored(StringRef option) {
  return llvm::is_contained(ignored, option) ||
         llvm::any_of(vendor_prefixes, [&](StringRef start) { return option.starts_with(start); });
}

bool is_warning_option(StringRef option) {
  return option.consume_front("-W") && !option.empty() &&
         llvm::all_of(option, [](char c) { return llvm::isAlnum(c) || c == '-' || c == '='; });
}

bool takes_value(StringRef option) {
  return option.starts_with("-D") || option.starts_with("-U") || option.starts_with("-I");
}

void add_dialect(std::vector<std::string>& arguments, const Dialect& dialect, StringRef standard) {
  arguments.push_back("-cl-std=" + standard.str());
  std::string enabled = "-cl-ext=-all";
  // Clang defines a macro only for the names that it knows.
  const auto enable = [&](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      enabled += ",+" + name;
      arguments.push_back("-D" + name);
    }
  };
  enable(dialect.extensions);
  if (standard == "CL3.0")
    enable(dialect.features);
  arguments.push_back(enabled);
}

} // namespace

BuildOptions translate_options(std::span<const std::string> options, const Dialect& dialect) {
  std::vector<std::string> given;
  StringRef standard = "CL1.2";
  for (std::size_t i = 0; i < options.size(); ++i) {
    StringRef option = options[i];
    if (takes_value(option)) {
      const bool apart = option.size() == 2;
      if (apart && i + 1 == options.size())
        throw InputError(fmt::format("build option '{}' needs a value", options[i]));
      given.push_back(option.take_front(2).str());
      given.push_back(apart ? options[++i] : option.drop_front(2).str());
    } else if (option.consume_front("-cl-std=")) {
      if (!llvm::is_contained(standards, option))
        throw InputError(fmt::format(
            "unsupported language version in '{}'; use CL1.0, CL1.1, CL1.2 or CL3.0", options[i]));
      standard = option;
    } else if (option == "-cl-fast-relaxed-math") {
      given.emplace_back("-D__FAST_RELAXED_MATH__");
    } else if (llvm::is_contained(passed_on, option) || is_warning_option(option)) {
      given.push_back(options[i]);
    } else if (!is_ignored(option)) {
      throw InputError(fmt::format("unknown build option '{}'", options[i]));
    }
  }

  BuildOptions result{.correctly_rounded_sqrt = llvm::is_contained(options, correctly_rounded)};
  std::vector<std::string>& arguments = result.clang_arguments;
  for (const StringRef argument : fixed_arguments)
    arguments.push_back(argument.str());
  add_dialect(arguments, dialect, standard);
  // The compilers that real kernels were written for only warn about these.
  if (!llvm::is_contained(options, "-Werror"))
    arguments.insert(arguments.end(),
                     {"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion"});
  llvm::append_range(arguments, given);
  return result;
}

} // namespace headrace::frontend
