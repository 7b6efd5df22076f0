#pragma once

#include "runtime/cpu_code.h"
#include "runtime/fpga_design.h"
#include "runtime/gpu_code.h"
#include "runtime/signature.h"
#include "support/dump.h"

#include <optional>
#include <string>
#include <vector>

namespace headrace {

/// The extension of the devices that take the Xilinx dialect: its hints, and its pipes.
constexpr std::string_view fpga_extension = "cl_headrace_fpga";
constexpr std::string_view no_pipes_message = "this device has no pipes; fpga-sw and fpga-rtl do";

/// The OpenCL C that a device accepts.
struct Dialect {
  std::vector<std::string> extensions; ///< Such as cl_khr_fp64.
  std::vector<std::string> features;   ///< Such as __opencl_c_fp64.
};

struct SourceFile {
  std::string name;
  std::string text;
};

struct CompileRequest {
  SourceFile source;               ///< Its name appears in messages.
  std::vector<SourceFile> headers; ///< Found before any file on disk.
  std::vector<std::string> options;
  Dialect dialect;
};

/// A file that a compilation looked for, so that a cache can tell when its result is stale.
struct FileDependency {
  std::string path;
  std::optional<std::string> digest; ///< Of its content; none if there was no such file.
};

enum class BuildStatus { success, bad_options, failure };

/// Bitcode that serves every device. Built-in functions are only declared in it.
struct Module {
  std::string bitcode;
  std::vector<Signature> kernels;
  /// The texts that the records of printf refer to. Only an executable has them.
  std::vector<std::string> print_strings;
};

struct ModuleResult {
  BuildStatus status = BuildStatus::failure;
  std::string log;
  Module module;
  std::vector<FileDependency> dependencies;
  bool repeatable = true; ///< False if the source reads the clock, as __TIME__ does.
};

struct LinkRequest {
  std::vector<std::string> bitcodes;
  bool library = false; ///< An executable must define every function that its kernels call.
};

/// All that needs LLVM. It lives in a library of its own, and only plain data crosses to it.
/// Every function is thread-safe, and reports a failure in its result rather than throwing.
class Compiler {
public:
  [[nodiscard]] virtual ModuleResult compile(const CompileRequest& request) const = 0;
  [[nodiscard]] virtual ModuleResult link(const LinkRequest& request) const = 0;
  [[nodiscard]] virtual CpuResult generate_cpu(const CpuRequest& request) const = 0;
  [[nodiscard]] virtual FpgaResult generate_fpga(const FpgaRequest& request) const = 0;
  [[nodiscard]] virtual GpuResult generate_gpu(const GpuRequest& request) const = 0;

protected:
  ~Compiler() = default;
};

} // namespace headrace

/// The only symbol that libheadrace-compiler.so exports.
extern "C" const headrace::Compiler* headrace_compiler();
