#include "cli/build_targets.h"
#include "cli/program.h"
#include "devices/cpu/code_generator.h"
#include "devices/devices.h"
#include "runtime/module_format.h"
#include "support/files.h"

#include <fmt/format.h>

#include <deque>

namespace headrace::cli {
namespace {

/// Adds a kernel's lines to `text`, and returns its part of the report.
Json describe_kernel(const std::string& name, const CpuResult& result, std::string& text) {
  const CpuCode& code = *result.code;
  text += fmt::format("{}: width {}, {} spill{}\n", name, code.width(), code.spills,
                      code.spills == 1 ? "" : "s");
  Json remarks = Json::array();
  for (const auto& [file, line, column, remark] : result.remarks) {
    text += fmt::format("  {}:{}:{}: {}\n", file, line, column, remark);
    remarks.push_back({{"file", file}, {"line", line}, {"column", column}, {"text", remark}});
  }
  return {{"name", name},
          {"width", code.width()},
          {"tile", code.tile},
          {"spills", code.spills},
          {"local_bytes", code.local_bytes},
          {"assembly", name + ".s"},
          {"log", result.log},
          {"remarks", remarks}};
}

BuildProducts build_for_cpu(const Module& module, const BuildOptions& options,
                            const Settings& settings) {
  BuildProducts products;
  Json kernels = Json::array();
  for (const Signature& kernel : module.kernels) {
    CpuRequest request = cpu_device::general_request(settings, module, kernel.name);
    request.dump = request.dump.inside(kernel.name);
    request.wants_assembly = true;
    const CpuResult result = cpu_device::generate_with_llvm(request);
    Output::log(result.log);
    if (!result.code)
      fail_build(options.source);
    kernels.push_back(describe_kernel(kernel.name, result, products.text));
    products.files[kernel.name + ".s"] = result.assembly;
  }
  products.report = {{"cpu", settings.cpu.empty() ? "host" : settings.cpu}, {"kernels", kernels}};
  return products;
}

} // namespace

void build_command(const BuildOptions& options, Settings settings, const Output& output) {
  const bool is_hardware = options.target == "fpga";
  // The GPU has the CPU's dialect, and need not be present.
  settings.devices = {is_hardware ? "fpga-rtl" : "cpu"};
  const Module module = load_program(options.source, settings, *open_devices(settings).at(0));
  const std::map<std::string, decltype(&build_for_cpu)> targets{
      {"cpu", build_for_cpu}, {"gpu", build_for_gpu}, {"fpga", build_for_fpga}};
  auto [files, text, details] = targets.at(options.target)(module, options, settings);

  const std::string binary = std::filesystem::path(options.source.file).stem().string() + ".bin";
  files[binary] = write_program_binary(ModuleKind::executable, module);
  Json report{{"source", options.source.file}, {"target", options.target}, {"binary", binary}};
  report.update(details);
  files["report.json"] = json_document(report);

  create_folder(options.folder);
  std::deque<StagedFile> staged;
  for (const auto& [name, content] : files)
    staged.emplace_back(std::filesystem::path(options.folder) / name).append(content);
  for (StagedFile& file : staged)
    file.commit();
  output.result(text + fmt::format("Wrote {} files to {}\n", files.size(), options.folder), report);
}

} // namespace headrace::cli
