#include "fpga/rtl/top.h"

#include "fpga/rtl/netlist.h"
#include "fpga/rtl/registers.h"
#include "fpga/units/units.h"
#include "support/error.h"

#include <fmt/format.h>

namespace headrace::fpga {
namespace {

using namespace verilog;

constexpr Direction in = Direction::input;
constexpr Direction out = Direction::output;
constexpr Netlist::BusSignal control_signals[] = {
    {"awvalid", 1, in}, {"awready", 1, out}, {"awaddr", 16, in}, {"wvalid", 1, in},
    {"wready", 1, out}, {"wdata", 32, in},   {"wstrb", 4, in},   {"bvalid", 1, out},
    {"bready", 1, in},  {"bresp", 2, out},   {"arvalid", 1, in}, {"arready", 1, out},
    {"araddr", 16, in}, {"rvalid", 1, out},  {"rready", 1, in},  {"rdata", 32, out},
    {"rresp", 2, out}};

struct Handshake {
  Expr start;
  Expr done;
};

Handshake add_control(Netlist& netlist) {
  Module& module = netlist.module;
  const FpgaRegisters& registers = netlist.kernel.registers;
  const unsigned words = (registers.end - first_argument_offset) / 4;
  module.clock = module.port(in, "ap_clk", 1);
  module.comment("The control registers");
  netlist.reset = module.define(module.fresh_name("reset"), invert(module.port(in, "ap_rst_n", 1)));
  netlist.control = module.declare_wire(module.fresh_name("registers"), 32 * words);
  netlist.advance = module.declare_wire(module.fresh_name("advance"), 1);
  const Handshake handshake{module.declare_wire(module.fresh_name("start"), 1),
                            module.declare_wire(module.fresh_name("done"), 1)};

  Instance control = netlist.start_unit("headrace_control", "control");
  control.parameters = {{"WORDS", number(32, words)}};
  control.inputs.emplace_back("done", handshake.done);
  control.outputs = {{"interrupt", module.port(out, "interrupt", 1)},
                     {"start", handshake.start},
                     {"words", netlist.control}};
  netlist.export_bus(control, "s_axi_", "s_axi_control_", control_signals);
  module.items.emplace_back(std::move(control));
  netlist.area += control_area(words);

  netlist.in_order =
      netlist.kernel.has_ordered_mode
          ? module.define(module.fresh_name("in_order"),
                          invert(netlist.control_bits(registers.distinct_buffers, 1)))
          : number(1, 0);
  return handshake;
}

void declare_variables(Netlist& netlist) {
  for (const auto& [name, width, control_offset, starts_clear, memory] : netlist.kernel.variables) {
    Expr& variable = netlist.variables.emplace_back();
    if (width != 0)
      variable = control_offset
                     ? netlist.module.define(netlist.module.fresh_name(name, true),
                                             netlist.control_bits(*control_offset, width))
                     : netlist.add_register(name, width, true);
  }
  netlist.variable_updates.resize(netlist.variables.size());
}

void add_variables(Netlist& netlist) {
  Process all;
  for (auto [variable, signal, own] :
       llvm::zip(netlist.kernel.variables, netlist.variables, netlist.variable_updates)) {
    if (variable.width == 0 || variable.control_offset)
      continue;
    netlist.area.luts += variable.width * (own.updates.size() / 2);
    // A write that can never happen has been left out, and may have been the only one.
    if (variable.starts_clear || own.updates.empty())
      own.updates.push_back({netlist.reset, signal, number(variable.width, 0)});
    llvm::append_range(all.updates, own.updates);
  }
  netlist.module.comment("Values that pass to another segment or iteration");
  netlist.module.items.emplace_back(std::move(all));
}

/// A flag that is set when `sets` holds, and otherwise cleared when `clears` does.
void add_flag(Netlist& netlist, const Expr& flag, const Expr& sets, const Expr& clears) {
  netlist.module.items.emplace_back(Process{{{clears, flag, number(1, 0)},
                                             {sets, flag, number(1, 1)},
                                             {netlist.reset, flag, number(1, 0)}}});
}

void name_pipe_ports(Kernel& kernel) {
  Module names(kernel.name);
  for (FpgaPipe& pipe : kernel.pipes)
    pipe.port = names.fresh_name(fmt::format("{}_axis_{}", pipe.is_output ? 'm' : 's', pipe.name));
}

} // namespace

void write_verilog(Kernel& kernel, llvm::ArrayRef<Pipeline> pipelines, FpgaDesign& design) {
  name_pipe_ports(kernel);
  Netlist netlist(kernel);
  Module& module = netlist.module;
  module.summary = fmt::format("Kernel '{}', written by Headrace " HEADRACE_VERSION, kernel.name);
  const auto [start, done] = add_control(netlist);
  declare_pipes(netlist);
  declare_variables(netlist);
  declare_memories(netlist);
  const Expr is_starting = netlist.add_register("starting", 1);
  const Expr is_finishing = netlist.add_register("finishing", 1);
  for (std::size_t index = 0; index < pipelines.size(); ++index)
    netlist.enters.push_back(
        module.declare_wire(module.fresh_name(fmt::format("enter{}", index)), 1));
  netlist.arrivals.resize(pipelines.size());
  netlist.arrivals[0].push_back(is_starting);

  for (const auto [index, pipeline] : llvm::enumerate(pipelines))
    add_pipeline(netlist, index, pipeline.schedule);
  add_variables(netlist);
  add_arrays(netlist);
  add_buffers(netlist, start, is_finishing);
  add_pipes(netlist, is_finishing);

  module.comment("Which segment runs, and whether it moves");
  for (const auto [enters, reasons] : llvm::zip(netlist.enters, netlist.arrivals))
    module.assign(enters, any_of(reasons));
  module.assign(netlist.advance, invert(any_of(netlist.stalls)));
  module.assign(done, all_of({is_finishing, all_of(netlist.quiet)}));
  add_flag(netlist, is_starting, start, netlist.advance);
  add_flag(netlist, is_finishing, all_of({netlist.advance, any_of(netlist.endings)}), done);

  design.top = module.name;
  design.files = {{module.name + ".v", print(module)}};
  for (const std::string& unit : netlist.units) {
    for (VerilogFile& file : unit_files(unit)) {
      if (file.name == design.files.front().name)
        throw InputError(
            fmt::format("kernel '{}' has the name of a module that it needs", kernel.name));
      if (!llvm::is_contained(llvm::map_range(design.files, [](auto& each) { return each.name; }),
                              file.name))
        design.files.push_back(std::move(file));
    }
  }
  design.has_memory_port = netlist.units.contains("headrace_memory_port");
  design.pipes = kernel.pipes;
  design.report.area += netlist.area;
}

} // namespace headrace::fpga
