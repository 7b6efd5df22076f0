#pragma once

#include "devices/fpga/board.h"
#include "runtime/device.h"
#include "support/settings.h"

#include <memory>
#include <mutex>

namespace headrace::fpga_device {

/// A design that runs in Verilator. Its simulator is built at its first launch.
class RtlKernel final : public DeviceKernel {
public:
  /// `signature` is one of the module's. All of a module's kernels share `board`.
  RtlKernel(std::shared_ptr<const Module> module, const Signature& signature, FpgaDesign design,
            std::shared_ptr<Board> board, Settings settings);

  [[nodiscard]] KernelResources resources() const override;
  [[nodiscard]] bool is_brief(const Launch& /*launch*/) const override { return false; }
  LaunchResult run(const Launch& launch) override;

private:
  const HeadraceModel& model();
  [[nodiscard]] std::filesystem::path waveform_file() const;

  std::shared_ptr<const Module> module_;
  const Signature& signature_;
  FpgaDesign design_;
  std::shared_ptr<Board> board_;
  Settings settings_;
  std::vector<Pipe*> pipes_;
  std::mutex running_;
  std::shared_ptr<const HeadraceModel> model_;
};

} // namespace headrace::fpga_device
