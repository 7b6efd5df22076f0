#include "devices/fpga/verilator.h"

#include "devices/fpga/bench.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/scratch_folder.h"

#include <fmt/format.h>

#include <cmath>
#include <dlfcn.h>
#include <functional>
#include <set>
#include <sys/utsname.h>

namespace headrace::fpga_device {
namespace {

using Command = std::vector<std::string>;

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};
constexpr EmbeddedFile entry_files[] = {
#include "model_files.inc"
};

/// Debian names each program's package after it.
std::string run_tool(Command command, const Command& more, const ScratchFolder& folder) {
  const std::string tool = command[0];
  command.insert(command.end(), more.begin(), more.end());
  ProcessResult result = run_process(std::move(command), folder.path(), tool);
  if (!result.succeeded)
    throw InternalError(fmt::format("{} failed on the design:\n{:.4000}", tool, result.output));
  return std::move(result.output);
}

/// Leaves the file `name` in `folder`, from the cache or by calling `make`.
void provide(const ScratchFolder& folder, std::string_view name, const DiskCache& cache,
             std::string_view recipe, const std::function<void()>& make) {
  utsname system{};
  uname(&system);
  const std::string key = fmt::format("fpga-rtl 1 {} {} {}", system.machine, name, recipe);
  if (const std::optional<std::string> bytes = cache.find(key))
    return write_file(folder / name, *bytes);
  make();
  cache.store(key, read_file(folder / name));
}

Command verilator_command(bool has_waveform) {
  Command command{"verilator", "--cc", "--prefix", "Vbench", "--top-module", "headrace_bench",
                  "--Mdir", ".", "-O3", "--x-assign", "fast", "--no-timing", "--timescale",
                  "1ps/1ps", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-DHEADRACE_WATCH",
                  "--no-decoration",
                  // Clang's time grows faster than the length of a function.
                  "--output-split-cfuncs", "2000"};
  if (has_waveform)
    command.insert(command.end(), {"--trace", "--trace-max-width", "1024"});
  return command;
}

Command clang_command(bool has_waveform) {
  return {"clang-22",
          "--driver-mode=g++",
          "-std=c++17",
          "-fPIC",
          "-fvisibility=hidden",
          "-w",
          "-fno-strict-aliasing",
          "-DVL_USER_FATAL",
          "-DVL_TIME_CONTEXT",
          has_waveform ? "-DVM_TRACE=1" : "-DVM_TRACE=0"};
}

/// Verilator's library is the same for every design, and takes longer to compile than most.
void provide_runtime(const ScratchFolder& folder, const Command& clang,
                     const std::filesystem::path& headers, bool has_waveform,
                     const DiskCache& cache) {
  std::string source = "#include <verilated.cpp>\n#include <verilated_threads.cpp>\n";
  if (has_waveform)
    source += "#include <verilated_vcd_c.cpp>\n";
  const std::string recipe = fmt::format("{} {} {}", fmt::join(clang, " "), source,
                                         digest(read_file(headers / "verilated_config.h")));
  provide(folder, "runtime.o", cache, recipe, [&] {
    write_file(folder / "runtime.cpp", source);
    run_tool(clang, {"-O0", "-ffunction-sections", "-c", "runtime.cpp"}, folder);
  });
}

/// One unit of translation reads Verilator's headers only once.
std::string include_all(const ScratchFolder& folder) {
  std::set<std::string> lines;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    if (entry.path().extension() == ".cpp")
      lines.insert(fmt::format("#include \"{}\"\n", entry.path().filename().string()));
  return fmt::format("{}#include \"model_entry.inc\"\n", fmt::join(lines, ""));
}

} // namespace

std::shared_ptr<const HeadraceModel> load_model(const FpgaDesign& design, bool has_waveform,
                                                const DiskCache& cache) {
  // The bench comes last, since it turns tracing off.
  std::string verilog;
  for (const VerilogFile& file : design.files)
    verilog += file.text;
  verilog += bench_verilog(design);

  const Command verilator = verilator_command(has_waveform);
  Command clang = clang_command(has_waveform);
  const Command link{
      "-O1",
      "-shared",
      "-fuse-ld=lld",
      "-Wl,--gc-sections,-s",
      "model.cpp",
      "runtime.o",
      "-o",
      "model.so",
      fmt::format("-DHALF_PERIOD_PS={}", std::lround(5e5 / design.report.clock_mhz))};
  std::string recipe = fmt::format("{} {} {} {}", fmt::join(verilator, " "), fmt::join(clang, " "),
                                   fmt::join(link, " "), digest(verilog));
  for (const EmbeddedFile& file : entry_files)
    recipe += digest(file.text);

  const ScratchFolder folder;
  provide(folder, "model.so", cache, recipe, [&] {
    write_file(folder / "design.v", verilog);
    run_tool(verilator, {"design.v"}, folder);
    write_file(folder / "model.cpp", include_all(folder));
    for (const EmbeddedFile& file : entry_files)
      write_file(folder / file.name, file.text);

    const std::string root = run_tool({"verilator"}, {"--getenv", "VERILATOR_ROOT"}, folder);
    const auto headers = std::filesystem::path(root.substr(0, root.find('\n'))) / "include";
    clang.insert(clang.end(), {"-I", headers, "-I", headers / "vltstd"});
    provide_runtime(folder, clang, headers, has_waveform, cache);
    run_tool(clang, link, folder);
  });

  void* library = dlopen((folder / "model.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw InternalError(fmt::format("cannot load the design's simulator: {}", dlerror()));
  return {static_cast<const HeadraceModel*>(dlsym(library, "headrace_model")),
          [library](const HeadraceModel* /*model*/) { dlclose(library); }};
}

} // namespace headrace::fpga_device
