#include "cli/commands.h"
#include "runtime/device.h"
#include "support/error.h"
#include "support/text.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>

namespace headrace::cli {
namespace {

constexpr const char* overview = R"(Examples:
  headrace run saxpy.cl 2.5 x.npy y.npy out:float:4096=result.npy
  headrace build saxpy.cl --target cpu -o saxpy
  headrace exec --device cpu -- clinfo

'headrace COMMAND --help' describes a command.
Exit status: 1 is a fault in the input, 2 a wrong call, 3 a fault in Headrace.)";

constexpr const char* argument_forms = R"(Give one ARG for each parameter of the kernel:
  2.5  -3  0xff  1,2,3,4   a number, or a vector
  FILE.npy                 an array from NumPy, which is left as it is
  out:float:512x512        a result, which starts as zeros
  rand:float:4096          random fractions, or integers below 100; the same at each run
  local:1024               this many bytes of local memory
Add =FILE.npy to any array to save it after the run. The type may be left out, as in out:4096.

Example:
  headrace run saxpy.cl 2.5 x.npy rand:float:4096 out:float:4096=result.npy)";

/// A flag sets its variable, so that a program under `exec` obeys it too.
void add_setting(CLI::App& command, const Setting& setting) {
  std::string help = fmt::format("{} (default: {})", setting.help, setting.by_default);
  std::erase(help, '`');
  const auto apply = [&setting](const std::string& text) {
    try {
      Settings trial;
      if (!text.empty())
        setting.parse(text, trial);
    } catch (const InputError& wanted) {
      throw CLI::ValidationError(
          fmt::format("{} is '{}', but must be {}", setting.flag(), text, wanted.what()));
    }
    setenv(setting.variable, text.c_str(), 1);
  };
  command.add_option_function<std::string>(setting.flag(), apply, help)
      ->type_name(std::string(setting.value))
      ->group("Settings, each also a variable such as HEADRACE_THREADS");
}

void add_device(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "One of 'headrace devices' (default: the first)")
      ->type_name("D");
}

void add_source(CLI::App& command, SourceOptions& source) {
  command.add_option("FILE", source.file, "OpenCL C, or a program binary")
      ->type_name("")
      ->required();
  command.add_option("-D", source.macros, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
  command.add_option("-I", source.include_folders, "Look for included files here")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_option("--options", source.build_options, "Build options, such as -cl-std=CL3.0")
      ->type_name("TEXT");
}

std::vector<std::uint64_t> parse_sizes(const std::string& flag, const std::string& text) {
  std::vector<std::uint64_t> sizes;
  for (const std::string_view size : split(text, ','))
    sizes.push_back(parse_number<std::uint64_t>(size).value_or(0));
  if (sizes.size() > 3 || std::ranges::count(sizes, 0) > 0)
    throw CLI::ValidationError(
        fmt::format("{} is '{}', but must be 1 to 3 sizes such as 512,512", flag, text));
  return sizes;
}

/// Each --kernel after the first starts another launch, to which what follows it belongs.
std::vector<LaunchOptions> parse_launches(const CLI::App& run) {
  std::vector<LaunchOptions> launches(1);
  std::map<std::string, std::size_t> seen;
  for (const CLI::Option* option : run.parse_order()) {
    const std::string name = option->get_name();
    const auto next = [&] { return option->results().at(seen[name]++); };
    if (name == "--kernel")
      (launches.back().kernel.empty() ? launches.back() : launches.emplace_back()).kernel = next();
    else if (name == "--global")
      launches.back().global = parse_sizes(name, next());
    else if (name == "--local")
      launches.back().local = parse_sizes(name, next());
    else if (name == "ARG")
      launches.back().arguments.push_back(next());
  }
  return launches;
}

/// What the words of a call are parsed into.
struct Call {
  Output& output;
  std::string device;
  RunOptions run;
  BuildOptions build;
  /// For `exec` and `run`, the words from "--" on. CLI11 would take one such as "[a,b]" apart.
  std::span<char*> verbatim;

  [[nodiscard]] Settings settings() const {
    Settings settings = read_settings();
    if (!device.empty())
      settings.devices = {device};
    return settings;
  }
};

void add_run(CLI::App& app, Call& call) {
  CLI::App& run = *app.add_subcommand("run", "Run a kernel on numbers and .npy files");
  run.footer(argument_forms);
  add_source(run, call.run.source);
  run.add_option("ARG", "The kernel's arguments")->expected(0, -1)->allow_extra_args()->take_all();
  add_device(run, call.device);
  const auto add_to_launch = [&](const char* flag, const char* value, const char* help) {
    run.add_option(flag)->description(help)->type_name(value)->take_all();
  };
  add_to_launch("--kernel", "K", "Which kernel; repeat --kernel K ARG... for kernels with pipes");
  add_to_launch("--global", "N,N",
                "The range, x first (default: the first result's shape, its last dimension as x)");
  add_to_launch("--local", "N,N", "The size of a work-group (default: chosen)");
  run.callback([&] {
    call.run.launches = parse_launches(run);
    for (const char* word : call.verbatim.subspan(call.verbatim.empty() ? 0 : 1))
      call.run.launches.back().arguments.emplace_back(word);
    run_command(call.run, call.settings(), call.output);
  });
}

CLI::App& add_hardware_options(CLI::App& build, BuildOptions& options) {
  CLI::App& group = *build.add_option_group("Hardware");
  FpgaRequest& request = options.hardware;
  group.add_option("--clock", request.clock_mhz, "The clock to schedule for (default: 200)")
      ->type_name("MHZ");
  group.add_option("--part", request.part, "The FPGA, or its family (default: xc7)")
      ->type_name("NAME");
  group.add_flag("--distinct-buffers", request.distinct_buffers,
                 "Promise that buffers never overlap");
  group.add_flag("--keep-ii{false}", request.relax_ii_for_timing,
                 "Miss the clock rather than raise a loop's II");
  group
      .add_option("--max-group-size", request.max_group_size,
                  "The largest group of a kernel with barriers (default: 256)")
      ->type_name("N")
      ->check(CLI::Range(1, 65536));
  group
      .add_option("--local-bytes", request.local_argument_bytes,
                  "The room for each local argument (default: 16384)")
      ->type_name("N");
  group.add_flag("--synth", options.synthesises, "Also report the area and delay that Yosys finds");
  return group;
}

void add_build(CLI::App& app, Call& call) {
  CLI::App& build = *app.add_subcommand("build", "Compile kernels, and report on their code");
  build.footer("It writes the program binary and report.json. For cpu it adds KERNEL.s, for gpu "
               "KERNEL.ptx, and for fpga "
               "KERNEL.v, the modules that it uses, and kernel.xml.");
  add_source(build, call.build.source);
  build.add_option("--target", call.build.target, "What to compile for")
      ->type_name("T")
      ->check(CLI::IsMember({"cpu", "gpu", "fpga"}))
      ->required();
  build.add_option("-o,--output", call.build.folder, "The folder to write to")
      ->type_name("DIR")
      ->required();
  const CLI::Option* architecture = build
                                        .add_option("--sm", call.build.gpu_architecture,
                                                    "The GPU's compute capability (default: 90)")
                                        ->type_name("N");
  const CLI::App& hardware = add_hardware_options(build, call.build);
  build.callback([&, architecture] {
    if (call.build.target != "gpu" && architecture->count() != 0)
      throw CLI::ValidationError("--sm needs --target gpu");
    if (call.build.target != "fpga" && hardware.count_all() != 0)
      throw CLI::ValidationError("the hardware options need --target fpga");
    build_command(call.build, call.settings(), call.output);
  });
}

void add_exec(CLI::App& app, Call& call) {
  CLI::App& exec = *app.add_subcommand("exec", "Run an unchanged OpenCL program on one device");
  exec.footer("The program and its arguments follow the options. It gets the device whatever type "
              "it asks for.\n\nExample:\n  headrace exec --device cpu -- clinfo --list");
  exec.prefix_command();
  add_device(exec, call.device);
  exec.callback([&] {
    std::vector<std::string> program = exec.remaining();
    // The "--" belongs to the program if its name came first.
    const bool skips_divider = program.empty() && !call.verbatim.empty();
    program.insert(program.end(), call.verbatim.begin() + skips_divider, call.verbatim.end());
    if (program.empty())
      throw CLI::RequiredError("PROGRAM");
    if (program[0].starts_with('-'))
      throw CLI::ExtrasError(std::vector{program[0]});
    exec_command(program, call.settings());
  });
}

int parse_and_run(int argc, char** argv, Output& output) {
  CLI::App app("Headrace: a compiler and OpenCL platform for accelerator kernels", "headrace");
  app.set_version_flag("--version", "headrace " HEADRACE_VERSION);
  app.require_subcommand(0, 1);

  Call call{.output = output};
  char** command = std::find_if(argv + 1, argv + argc, [](char* word) { return *word != '-'; });
  if (command != argv + argc &&
      (*command == std::string_view("exec") || *command == std::string_view("run")))
    call.verbatim = {std::find(argv, argv + argc, std::string_view("--")), argv + argc};
  app.add_subcommand("devices", "List the devices")->callback([&] {
    devices_command(call.settings(), output);
  });
  add_run(app, call);
  add_build(app, call);
  add_exec(app, call);
  app.footer(overview);
  const std::string json_help = "Print the result, or the error, as JSON";
  app.add_flag("--json", json_help);
  for (CLI::App* each : app.get_subcommands({})) {
    each->add_flag("--json", json_help);
    for (const Setting& setting : settings_table())
      add_setting(*each, setting);
  }

  try {
    app.parse(argc - call.verbatim.size(), argv);
    if (app.get_subcommands().empty())
      throw CLI::ValidationError("give a command: devices, run, build or exec");
    return success;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    Output::print(output.describe_failure(std::string(error.what()) + " (see --help)"));
    return wrong_call;
  }
}

} // namespace
} // namespace headrace::cli

int main(int argc, char** argv) {
  using namespace headrace;
  using namespace headrace::cli;
  // Known before the parse, so that a wrong call is reported in the form that was asked for.
  char** end = std::find(argv, argv + argc, std::string_view("--"));
  Output output{.json = std::find(argv, end, std::string_view("--json")) != end};
  const auto fail = [&](ExitStatus status, const std::string& message) {
    Output::print(output.describe_failure(message));
    return status;
  };
  try {
    return parse_and_run(argc, argv, output);
  } catch (const InputError& error) {
    return fail(bad_input, error.what());
  } catch (const OutOfDeviceMemory& error) {
    return fail(bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(bad_input, "there is not enough memory");
  } catch (const std::exception& error) {
    return fail(internal_fault, std::string("internal error: ") + error.what());
  }
}
