// Ends the C++ that Verilator makes of headrace_bench.

#include "model_interface.h"

#include <stdexcept>
#if VM_TRACE
#include <verilated_vcd_c.h>
#endif

// Verilator's own would abort the host.
void vl_fatal(const char*, int, const char*, const char* message) {
  throw std::logic_error(std::string("Verilator: ") + message);
}

namespace {

struct Instance {
  VerilatedContext context;
  std::unique_ptr<Vbench> bench;
#if VM_TRACE
  VerilatedVcdC waveform;
  std::uint64_t time = 0;
#endif

  void set_clock(bool level) {
    bench->clock = level;
    bench->eval();
#if VM_TRACE
    waveform.dump(time);
    time += HALF_PERIOD_PS;
#endif
  }
};

void* create([[maybe_unused]] const char* waveform, bool starts_at_random) {
  auto instance = std::make_unique<Instance>();
  VerilatedContext& context = instance->context;
  context.threads(1);
  context.randSeed(1);
  context.randReset(starts_at_random ? 2 : 0);
  context.traceEverOn(VM_TRACE);
  instance->bench = std::make_unique<Vbench>(&context);
  // The bits that no port drives.
  std::memset(&instance->bench->outputs, 0, sizeof instance->bench->outputs);
  std::memset(&instance->bench->pipe_outputs, 0, sizeof instance->bench->pipe_outputs);
#if VM_TRACE
  instance->bench->trace(&instance->waveform, 99);
  instance->waveform.open(waveform);
  if (!instance->waveform.isOpen())
    return nullptr;
#endif
  return instance.release();
}

void destroy(void* instance) {
  delete static_cast<Instance*>(instance);
}

void clock_edge(void* opaque, const void* inputs, const void* pipe_inputs, void* outputs,
                void* pipe_outputs) {
  Instance& instance = *static_cast<Instance*>(opaque);
  Vbench& bench = *instance.bench;
  instance.set_clock(false);
  std::memcpy(&bench.next_inputs, inputs, sizeof bench.next_inputs);
  std::memcpy(&bench.next_pipe_inputs, pipe_inputs, sizeof bench.next_pipe_inputs);
  instance.set_clock(true);
  std::memcpy(outputs, &bench.outputs, sizeof bench.outputs);
  std::memcpy(pipe_outputs, &bench.pipe_outputs, sizeof bench.pipe_outputs);
}

} // namespace

extern "C" [[gnu::visibility("default")]] const HeadraceModel headrace_model{create, destroy,
                                                                             clock_edge};
