#pragma once

#include "devices/fpga/axi_checker.h"
#include "devices/fpga/bench.h"
#include "devices/fpga/memory_model.h"
#include "devices/fpga/model_interface.h"
#include "devices/fpga/pipe_network.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace headrace::fpga_device {

struct SimulationSetup {
  const FpgaDesign& design;
  const Signature& signature;
  const HeadraceModel& model;
  std::span<Pipe* const> pipes; ///< For each of the design's.
  AddressSpace& space;
  std::span<const std::uint64_t> buffer_sizes; ///< For each parameter.
  unsigned stall_percent = 0;
  std::filesystem::path waveform; ///< Empty for none.
};

/// One launch of a design, with its memory and the ends of its pipes.
class Simulation {
public:
  /// Resets the design, writes `registers` (the whole map, by word), and starts it. No pipe is
  /// touched yet.
  Simulation(SimulationSetup setup, std::span<const std::uint32_t> registers);

  /// Carries out the transfers of this cycle. Throws InputError for an access outside a buffer.
  void finish_cycle();
  /// Kernels that share pipes must all finish a cycle before any starts the next.
  void start_cycle();

  [[nodiscard]] bool is_done() const { return outputs_.interrupt != 0; }
  [[nodiscard]] std::uint64_t cycles() const { return cycles_; }

  /// What it waits for, if it has done nothing else for so long that only another kernel can help.
  [[nodiscard]] std::optional<PipeWait> stuck_on() const;

private:
  void clock();
  void write_register(std::uint32_t offset, std::uint32_t value);
  [[noreturn]] void report_fault() const;

  SimulationSetup setup_;
  std::unique_ptr<void, void (*)(void*)> instance_;
  BenchInputs inputs_;
  BenchOutputs outputs_;
  std::vector<std::uint32_t> pipe_inputs_;
  std::vector<std::uint32_t> pipe_outputs_;
  MemoryModel memory_;
  AxiChecker checker_;
  std::uint64_t cycles_ = 0;
  std::uint64_t quiet_cycles_ = 0;
};

} // namespace headrace::fpga_device
