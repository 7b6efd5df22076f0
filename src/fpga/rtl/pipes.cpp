// The AXI4-Stream ports of a kernel's pipes.

#include "fpga/rtl/netlist.h"

#include <fmt/format.h>

namespace headrace::fpga {
namespace {

using namespace verilog;

constexpr unsigned output_fifo_depth = 2;

/// A stream's valid must not wait for its ready, and a stalled pipeline's would, so a FIFO comes
/// between them. Returns whether that holds a word.
Expr add_output(Netlist& netlist, const FpgaPipe& pipe, const Netlist::PortWires& wires,
                const Expr& moves) {
  Module& module = netlist.module;
  const Expr is_valid = module.port(Direction::output, pipe.port + "_tvalid", 1);
  Instance fifo = netlist.start_unit("headrace_fifo", pipe.port + "_fifo");
  fifo.parameters = {{"BITS", number(32, pipe.bits)}, {"DEPTH", number(32, output_fifo_depth)}};
  fifo.inputs.insert(fifo.inputs.end(),
                     {{"in_valid", moves},
                      {"in_data", wires.merge(&Netlist::Request::word, pipe.bits)},
                      {"out_ready", module.port(Direction::input, pipe.port + "_tready", 1)}});
  fifo.outputs = {{"in_ready", wires.is_ready},
                  {"out_valid", is_valid},
                  {"out_data", module.port(Direction::output, pipe.port + "_tdata", pipe.bits)}};
  module.items.emplace_back(std::move(fifo));
  netlist.area += {.luts = pipe.bits, .flip_flops = output_fifo_depth * pipe.bits};
  return is_valid;
}

} // namespace

void declare_pipes(Netlist& netlist) {
  Module& module = netlist.module;
  for (const FpgaPipe& pipe : netlist.kernel.pipes) {
    Netlist::PortWires& wires = netlist.pipe_ports.emplace_back();
    if (pipe.is_output) {
      wires.is_ready = module.declare_wire(module.fresh_name(pipe.port + "_has_room"), 1);
    } else {
      wires.word = module.port(Direction::input, pipe.port + "_tdata", pipe.bits);
      wires.is_ready = module.port(Direction::input, pipe.port + "_tvalid", 1);
    }
  }
}

void add_pipes(Netlist& netlist, const Expr& is_finishing) {
  Module& module = netlist.module;
  std::vector<std::pair<Expr, Expr>> waits;
  for (const auto [pipe, wires] : llvm::zip(netlist.kernel.pipes, netlist.pipe_ports)) {
    module.comment(fmt::format("Pipe '{}'", pipe.name));
    Expr site;
    for (const Netlist::Request& request : wires.requests) {
      site = number(32, *request.access->site + 1);
      if (!request.access->blocks)
        continue;
      waits.emplace_back(all_of({request.awaits, invert(wires.is_ready)}), site);
      if (request.stalls)
        netlist.stalls.push_back(waits.back().first);
    }
    const Expr moves = all_of({netlist.advance, wires.is_asked()});
    if (!pipe.is_output) {
      module.assign(module.port(Direction::output, pipe.port + "_tready", 1), moves);
      continue;
    }
    const Expr holds_word = add_output(netlist, pipe, wires, moves);
    netlist.quiet.push_back(invert(holds_word));
    if (!wires.requests.empty())
      waits.emplace_back(all_of({is_finishing, holds_word}), site);
  }
  netlist.add_watch("watch_wait", waits);
}

} // namespace headrace::fpga
