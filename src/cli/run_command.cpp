#include "cli/commands.h"
#include "cli/fault_report.h"
#include "cli/kernel_arguments.h"
#include "cli/npy.h"
#include "cli/program.h"
#include "cli/range.h"
#include "devices/devices.h"
#include "runtime/buffer.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <cmath>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

namespace headrace::cli {
namespace {

/// One kernel's part in the command.
struct Job {
  const Signature& signature;
  std::span<const KernelArgument> arguments;
  DeviceKernel* kernel = nullptr;
  Range range;
  std::vector<std::string> digests; ///< Of the arguments before the run.
  LaunchResult result;
  std::chrono::duration<double> time{};
};

Signature choose_kernel(const Module& module, const std::string& name, const std::string& file) {
  std::vector<std::string_view> names;
  for (const Signature& kernel : module.kernels) {
    if (name.empty() ? module.kernels.size() == 1 : kernel.name == name)
      return kernel;
    names.push_back(kernel.name);
  }
  throw InputError(
      fmt::format("{} has {}; choose with --kernel from: {}", file,
                  name.empty() ? "several kernels" : fmt::format("no kernel '{}'", name),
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

void run_job(Job& job, Device& device) {
  std::deque<Buffer> buffers;
  std::vector<Argument> bound;
  for (const KernelArgument& argument : job.arguments) {
    bound.push_back(argument.for_launch());
    if (auto* buffer = std::get_if<BufferArgument>(&bound.back()); buffer && buffer->size != 0) {
      const BufferOptions place{buffer->size, argument.array->element(0), /*may_move=*/true};
      buffer->address = buffers.emplace_back(place).on_device(device, Access::modify);
    }
    job.digests.push_back(content_digest(argument));
  }
  const auto start = std::chrono::steady_clock::now();
  job.result = job.kernel->run({job.range, bound});
  job.time = job.result.simulated_time.value_or(std::chrono::steady_clock::now() - start);
  for (Buffer& buffer : buffers)
    buffer.on_host({0, buffer.size()}, Access::read);
}

/// A kernel that fails leaves its partners in a deadlock, so the earliest failure is the one
/// thrown.
void run_together(std::span<Job> jobs, Device& device) {
  std::once_flag first;
  std::exception_ptr failure;
  const auto attempt = [&](Job& job) {
    try {
      run_job(job, device);
    } catch (const std::exception&) {
      std::call_once(first, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> others;
    for (Job& job : jobs.subspan(1))
      others.emplace_back(attempt, std::ref(job));
    attempt(jobs[0]);
  }
  if (failure)
    std::rethrow_exception(failure);
}

/// Adds an account of a run to `text`, and returns the same as data.
Json describe_job(const Job& job, const DeviceInfo& device, std::string& text) {
  const std::vector global(job.range.global.begin(),
                           job.range.global.begin() + job.range.dimensions);
  const std::uint64_t width = job.kernel->resources().width;
  Json described{{"kernel", job.signature.name},
                 {"device", device.id},
                 {"global", global},
                 {"width", width},
                 {"seconds", job.time.count()}};
  text += job.result.printed;
  if (!text.empty() && !text.ends_with('\n'))
    text += '\n';
  text += fmt::format("{} on {}: range {}, width {}, ", job.signature.name, device.id,
                      fmt::join(global, ","), width);
  if (job.result.simulated_time) {
    const std::uint64_t cycles = std::llround(job.time.count() * 1e6 * device.clock_mhz);
    described["cycles"] = cycles;
    text += fmt::format("{} cycles, ", cycles);
  }
  text += fmt::format("{:.3f} ms\n", job.time.count() * 1e3);

  described["printed"] = job.result.printed;
  Json& results = described["results"] = Json::array();
  for (std::size_t i = 0; i < job.arguments.size(); ++i) {
    const KernelArgument& argument = job.arguments[i];
    if (argument.is_result || !argument.save_as.empty() ||
        content_digest(argument) != job.digests[i])
      results.push_back(describe_result(argument, text));
  }
  return described;
}

} // namespace

void run_command(const RunOptions& options, Settings settings, const Output& output) {
  // All kernels that will ever run are launched at once.
  settings.pipe_patience = std::min(settings.pipe_patience, std::chrono::milliseconds(1000));
  const std::shared_ptr<Device> device = open_devices(settings).at(0);
  const Module program = load_program(options.source, settings, *device);

  const auto module = std::make_shared<Module>(program);
  module->kernels.clear();
  for (const LaunchOptions& launch : options.launches) {
    if (std::ranges::count(module->kernels, launch.kernel, &Signature::name) != 0)
      throw InputError(fmt::format("the kernel '{}' is given twice", launch.kernel));
    module->kernels.push_back(choose_kernel(program, launch.kernel, options.source.file));
  }
  std::vector<KernelArgument> arguments;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < options.launches.size(); ++i) {
    std::ranges::move(make_arguments(module->kernels[i], options.launches[i].arguments),
                      std::back_inserter(arguments));
    names.push_back(module->kernels[i].name);
  }
  check_destinations(arguments);

  const DeviceBuild build = device->build(module);
  Output::log(build.log);
  if (!build.succeeded)
    fail_build(options.source);
  std::vector<Job> jobs;
  for (std::size_t i = 0, first = 0; i < options.launches.size(); ++i) {
    const Signature& signature = module->kernels[i];
    const auto own = std::span(arguments).subspan(first, signature.parameters.size());
    first += own.size();
    const KernelResources resources = build.kernels[i]->resources();
    jobs.push_back({.signature = signature,
                    .arguments = own,
                    .kernel = build.kernels[i].get(),
                    .range = make_range(options.launches[i], signature, own, resources)});
    check_local_memory(own, resources.local_bytes, device->info());
  }
  {
    const FaultReport report(fmt::to_string(fmt::join(names, "' or '")), arguments, output);
    run_together(jobs, *device);
  }
  save(arguments);

  std::string text;
  Json runs = Json::array();
  for (const Job& job : jobs)
    runs.push_back(describe_job(job, device->info(), text));
  output.result(text, jobs.size() == 1 ? runs[0] : Json{{"kernels", runs}});
}

} // namespace headrace::cli
