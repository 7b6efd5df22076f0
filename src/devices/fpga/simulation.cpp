#include "devices/fpga/simulation.h"

#include "support/error.h"

#include <fmt/core.h>

namespace headrace::fpga_device {
namespace {

constexpr std::uint32_t control_register = 0x00;
constexpr std::uint32_t interrupt_enable_register = 0x04;
constexpr std::uint32_t interrupt_causes_register = 0x08;

constexpr unsigned reset_cycles = 8;
/// Ample for the later stages of a pipeline, which run on while its first waits for a word.
constexpr unsigned stuck_cycles = 2048;

} // namespace

Simulation::Simulation(SimulationSetup setup, std::span<const std::uint32_t> registers)
    : setup_(std::move(setup)),
      instance_(setup_.model.create(setup_.waveform.c_str(), setup_.stall_percent != 0),
                setup_.model.destroy),
      pipe_inputs_(pipe_vector_words(setup_.design)), pipe_outputs_(pipe_inputs_),
      memory_(setup_.space, setup_.stall_percent) {
  if (!instance_)
    throw InputError("cannot write " + setup_.waveform.string());
  for (unsigned i = 0; i < reset_cycles; ++i)
    clock();
  inputs_.is_running = 1;
  for (std::size_t i = 0; i < registers.size(); ++i)
    if (registers[i] != 0)
      write_register(4 * i, registers[i]);
  write_register(interrupt_enable_register, 1);
  write_register(interrupt_causes_register, 1);
  write_register(control_register, 1);
}

void Simulation::clock() {
  setup_.model.clock(instance_.get(), &inputs_, pipe_inputs_.data(), &outputs_,
                     pipe_outputs_.data());
}

void Simulation::write_register(std::uint32_t offset, std::uint32_t value) {
  inputs_.awaddr = offset;
  inputs_.wdata = value;
  inputs_.awvalid = inputs_.wvalid = 1;
  while (inputs_.awvalid || inputs_.wvalid) {
    clock();
    inputs_.awvalid &= ~outputs_.awready;
    inputs_.wvalid &= ~outputs_.wready;
  }
}

void Simulation::finish_cycle() {
  if (outputs_.fault != 0)
    report_fault();
  checker_.check(outputs_.memory, inputs_.memory);
  memory_.advance(outputs_.memory, inputs_.memory);
  ++cycles_;
  quiet_cycles_ = outputs_.wait != 0 && memory_.is_idle() ? quiet_cycles_ + 1 : 0;

  for (std::size_t i = 0, at = 0; i < setup_.pipes.size(); ++i) {
    const FpgaPipe& end = setup_.design.pipes[i];
    if (pipe_inputs_[at] && pipe_outputs_[at]) {
      quiet_cycles_ = 0;
      if (end.is_output)
        setup_.pipes[i]->push(&pipe_outputs_[at + 1]);
      else
        setup_.pipes[i]->pop();
    }
    at += 1 + data_words(end);
  }
}

void Simulation::start_cycle() {
  for (std::size_t i = 0, at = 0; i < setup_.pipes.size(); ++i) {
    const FpgaPipe& end = setup_.design.pipes[i];
    pipe_inputs_[at] = setup_.pipes[i]->allows(end.is_output);
    if (!end.is_output)
      setup_.pipes[i]->peek(&pipe_inputs_[at + 1]);
    at += 1 + data_words(end);
  }
  clock();
}

std::optional<PipeWait> Simulation::stuck_on() const {
  if (quiet_cycles_ < stuck_cycles || outputs_.wait == 0)
    return std::nullopt;
  const FpgaSite& site = setup_.design.sites.at(outputs_.wait - 1);
  Pipe* pipe = setup_.pipes[site.pipe.value()];
  if (pipe->allows(site.is_write))
    return std::nullopt;
  return PipeWait{setup_.signature.name, pipe, site.is_write, &site.position};
}

void Simulation::report_fault() const {
  const FpgaSite& site = setup_.design.sites.at(outputs_.fault - 1);
  const std::size_t parameter = site.parameter.value();
  throw InputError(
      fmt::format("{}:{}: kernel '{}' {} {} bytes at byte {} of argument '{}', which has {} bytes",
                  site.position.file, site.position.line, setup_.signature.name,
                  site.is_write ? "writes" : "reads", site.bytes,
                  static_cast<std::int32_t>(outputs_.fault_offset),
                  setup_.signature.parameters[parameter].name, setup_.buffer_sizes[parameter]));
}

} // namespace headrace::fpga_device
