#include "cli/fault_report.h"

#include <fmt/core.h>

#include <atomic>
#include <unistd.h>

namespace headrace::cli {
namespace {

/// The first thread to fault takes it.
std::atomic<const FaultReport*> active_report = nullptr;

} // namespace

FaultReport::FaultReport(const std::string& kernel, std::span<const KernelArgument> arguments,
                         const Output& output)
    : elsewhere_(output.describe_failure(
          fmt::format("'{}' touched memory that is in none of its arguments", kernel))) {
  for (const KernelArgument& argument : arguments) {
    if (!argument.is_buffer())
      continue;
    const Array& array = *argument.array;
    const std::string message = fmt::format(
        "'{}' went outside parameter '{}', which is {} {}; check its size and --global", kernel,
        argument.parameter->name, array.type().name, format_shape(array.shape()));
    buffers_.push_back({&array, output.describe_failure(message)});
  }
  active_report = this;
  struct sigaction action{};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  sigaction(SIGBUS, &action, nullptr);
}

FaultReport::~FaultReport() {
  std::signal(SIGSEGV, SIG_DFL);
  std::signal(SIGBUS, SIG_DFL);
  active_report = nullptr;
}

void FaultReport::handle(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const FaultReport* report = active_report.exchange(nullptr);
  if (!report)
    for (;;)
      pause();
  const Output::Failure* failure = &report->elsewhere_;
  for (const Buffer& buffer : report->buffers_)
    if (buffer.array->is_near(info->si_addr))
      failure = &buffer.failure;
  Output::print(*failure);
  _exit(bad_input);
}

} // namespace headrace::cli
