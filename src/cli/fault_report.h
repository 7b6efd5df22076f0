#pragma once

#include "cli/kernel_arguments.h"
#include "cli/output.h"

#include <csignal>
#include <span>
#include <string>
#include <vector>

namespace headrace::cli {

/// While it lives, a kernel that touches memory that is not its own ends the process with a
/// message that names the buffer it strayed from. Only one may live at a time.
class FaultReport {
public:
  FaultReport(const std::string& kernel, std::span<const KernelArgument> arguments,
              const Output& output);
  FaultReport(const FaultReport&) = delete;
  FaultReport& operator=(const FaultReport&) = delete;
  ~FaultReport();

private:
  struct Buffer {
    const Array* array;
    Output::Failure failure;
  };

  static void handle(int signal, siginfo_t* info, void* context);

  std::vector<Buffer> buffers_;
  Output::Failure elsewhere_;
};

} // namespace headrace::cli
