#include "cli/commands.h"
#include "cli/fault_report.h"
#include "cli/kernel_arguments.h"
#include "cli/npy.h"
#include "cli/program.h"
#include "cli/range.h"
#include "devices/devices.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <cmath>
#include <deque>
#include <set>

namespace headrace::cli {
namespace {

Signature choose_kernel(const Module& module, const RunOptions& options) {
  std::vector<std::string_view> names;
  for (const Signature& kernel : module.kernels) {
    if (options.kernel.empty() ? module.kernels.size() == 1 : kernel.name == options.kernel)
      return kernel;
    names.push_back(kernel.name);
  }
  throw InputError(fmt::format(
      "{} has {}; choose with --kernel from: {}", options.source.file,
      options.kernel.empty() ? "several kernels" : fmt::format("no kernel '{}'", options.kernel),
      fmt::join(names, ", ")));
}

void check_local_memory(std::span<const KernelArgument> arguments, std::uint64_t used,
                        const DeviceInfo& device) {
  std::uint64_t left = device.local_bytes - std::min(used, device.local_bytes);
  for (const KernelArgument& argument : arguments) {
    if (argument.local_bytes > left)
      throw InputError(fmt::format("parameter '{}': only {} bytes of local memory are left for it",
                                   argument.parameter->name, left));
    left -= argument.local_bytes;
  }
}

/// So that a long run is not lost to a mistyped name.
void check_destinations(std::span<const KernelArgument> arguments) {
  std::set<std::filesystem::path> taken;
  for (const KernelArgument& argument : arguments) {
    if (argument.save_as.empty())
      continue;
    const StagedFile trial(argument.save_as);
    if (!taken.insert(weakly_canonical(std::filesystem::absolute(argument.save_as))).second)
      throw InputError("two results would both be saved as " + argument.save_as);
  }
}

/// No file is replaced until all are written.
void save(std::span<const KernelArgument> arguments) {
  std::deque<StagedFile> files;
  for (const KernelArgument& argument : arguments) {
    if (argument.save_as.empty())
      continue;
    StagedFile& file = files.emplace_back(argument.save_as);
    file.append(npy_header(*argument.array));
    file.append(argument.array->chars());
  }
  for (StagedFile& file : files)
    file.commit();
}

/// Empty for an argument that is not a buffer.
std::string content_digest(const KernelArgument& argument) {
  return argument.is_buffer() ? digest(argument.array->chars()) : "";
}

/// Adds a short view of a buffer to `text`, and returns the same as data.
Json describe_result(const KernelArgument& argument, std::string& text) {
  constexpr std::size_t shown = 6;
  const Array& array = *argument.array;
  const ElementType& type = array.type();

  double least = NAN;
  double most = NAN;
  double sum = 0;
  for (std::size_t i = 0; i < array.count(); ++i) {
    const double value = type.to_double(array.element(i));
    least = std::fmin(least, value);
    most = std::fmax(most, value);
    sum += value;
  }
  const double mean = sum / array.count();

  Json first = Json::array();
  text +=
      fmt::format("{}: {} {} [", argument.parameter->name, type.name, format_shape(array.shape()));
  for (std::size_t i = 0; i < std::min(shown, array.count()); ++i) {
    const std::string value = type.format(array.element(i));
    text += (i == 0 ? "" : " ") + value;
    first.push_back(Json::accept(value) ? Json::parse(value) : Json());
  }
  text += fmt::format("{}], min {:g}, max {:g}, mean {:g}{}{}\n",
                      array.count() > shown ? " ..." : "", least, most, mean,
                      argument.save_as.empty() ? "" : ", saved as ", argument.save_as);
  return {{"parameter", argument.parameter->name},
          {"type", type.name},
          {"shape", array.shape()},
          {"first", first},
          {"min", least},
          {"max", most},
          {"mean", mean},
          {"file", argument.save_as.empty() ? Json() : Json(argument.save_as)}};
}

} // namespace

void run_command(const RunOptions& options, const Settings& settings, const Output& output) {
  const std::shared_ptr<Device> device = open_devices(settings).at(0);
  if (!device->info().shares_host_memory)
    throw InternalError("run needs a device that shares the host's memory");
  const auto module = std::make_shared<Module>(load_program(options.source, settings, *device));
  const Signature signature = choose_kernel(*module, options);
  const std::vector<KernelArgument> arguments = make_arguments(signature, options.arguments);
  check_destinations(arguments);

  module->kernels = {signature};
  const DeviceBuild build = device->build(module);
  Output::log(build.log);
  if (!build.succeeded)
    fail_build(options.source);
  DeviceKernel& kernel = *build.kernels.at(0);
  const KernelResources resources = kernel.resources();
  const Range range = make_range(options, signature, arguments, resources);
  check_local_memory(arguments, resources.local_bytes, device->info());

  std::vector<Argument> bound;
  std::vector<std::string> before;
  for (const KernelArgument& argument : arguments) {
    bound.push_back(argument.for_launch());
    before.push_back(content_digest(argument));
  }
  LaunchResult result;
  std::chrono::duration<double> time{};
  {
    const FaultReport report(signature.name, arguments, output);
    const auto start = std::chrono::steady_clock::now();
    result = kernel.run({range, bound});
    time = result.simulated_time.value_or(std::chrono::steady_clock::now() - start);
  }
  save(arguments);

  const std::vector global(range.global.begin(), range.global.begin() + range.dimensions);
  std::string text = result.printed;
  if (!text.empty() && !text.ends_with('\n'))
    text += '\n';
  text +=
      fmt::format("{} on {}: range {}, width {}, {:.3f} ms\n", signature.name, device->info().id,
                  fmt::join(global, ","), resources.width, time.count() * 1e3);
  Json results = Json::array();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const KernelArgument& argument = arguments[i];
    if (argument.is_result || !argument.save_as.empty() || content_digest(argument) != before[i])
      results.push_back(describe_result(argument, text));
  }
  output.result(text, {{"kernel", signature.name},
                       {"device", device->info().id},
                       {"global", global},
                       {"width", resources.width},
                       {"seconds", time.count()},
                       {"printed", result.printed},
                       {"results", results}});
}

} // namespace headrace::cli
