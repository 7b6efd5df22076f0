// The units that reach the buffers, and the AXI port that they share.

#include "fpga/rtl/netlist.h"
#include "fpga/units/units.h"

#include <fmt/format.h>

namespace headrace::fpga {
namespace {

using namespace verilog;
using Request = Netlist::Request;

constexpr Direction in = Direction::input;
constexpr Direction out = Direction::output;
constexpr Netlist::BusSignal axi_signals[] = {
    {"awvalid", 1, out}, {"awready", 1, in},  {"awaddr", 64, out}, {"awlen", 8, out},
    {"awsize", 3, out},  {"awburst", 2, out}, {"wvalid", 1, out},  {"wready", 1, in},
    {"wdata", 512, out}, {"wstrb", 64, out},  {"wlast", 1, out},   {"bvalid", 1, in},
    {"bready", 1, out},  {"bresp", 2, in},    {"arvalid", 1, out}, {"arready", 1, in},
    {"araddr", 64, out}, {"arlen", 8, out},   {"arsize", 3, out},  {"arburst", 2, out},
    {"rvalid", 1, in},   {"rready", 1, out},  {"rdata", 512, in},  {"rlast", 1, in},
    {"rresp", 2, in}};

class BufferWriter {
public:
  explicit BufferWriter(Netlist& netlist) : netlist_(netlist), module_(netlist.module) {}

  void run(const Expr& start, const Expr& is_finishing) {
    unsigned count = 0;
    for (const Memory& memory : netlist_.kernel.memories)
      count += memory.is_buffer() ? memory.ports.size() : 0;
    if (count != 0) {
      flush_ = module_.declare_wire(module_.fresh_name("flush"), 1);
      invalidate_ = module_.declare_wire(module_.fresh_name("invalidate"), 1);
      to_units_ = module_.declare_wire(module_.fresh_name("to_units"), count * unit_from_port_bits);
      readers_ = writers_ = llvm::APInt::getZero(count);
      for (const auto [memory, wires] : llvm::zip(netlist_.kernel.memories, netlist_.memory_ports))
        for (const auto [port, own] : llvm::zip(memory.ports, wires))
          if (memory.is_buffer())
            add_unit(memory, port, own);
      add_ordering(start, is_finishing);
      add_port();
    }
    netlist_.add_watch("watch_fault", faults_);
    netlist_.add_watch("watch_offset", fault_offsets_);
  }

private:
  void add_unit(const Memory& memory, const fpga::Port& port, const Netlist::PortWires& wires) {
    module_.comment(fmt::format("Buffer '{}'", memory.name));
    Instance unit = netlist_.start_unit(
        port.gathers ? "headrace_gather_unit" : "headrace_buffer_unit", memory.name + "_unit");
    const auto output = [&](const std::string& name, unsigned width) {
      const Expr wire = module_.declare_wire(module_.fresh_name(unit.name + "_" + name), width);
      return unit.outputs.emplace_back(name, wire).second;
    };
    const Expr size = netlist_.control_bits(*memory.buffer.size_offset, buffer_offset_bits);
    std::vector<Expr> awaits;
    std::vector<Expr> writes;
    for (const Request& request : wires.requests) {
      if (request.op == Op::load) {
        awaits.push_back(request.awaits);
      } else {
        writes.push_back(request.is_due);
        stores_.push_back(all_of({request.is_due, request.enable}));
      }
      if (netlist_.kernel.sites[*request.access->site].parameter)
        watch(request, size);
    }
    const unsigned place = from_units_.size();
    readers_.setBitVal(place, port.reads);
    writers_.setBitVal(place, port.writes);

    unit.parameters = {{"BYTES", number(32, memory.word_bytes)}};
    if (!port.gathers)
      unit.parameters.insert(unit.parameters.end(), {{"READS", number(32, port.reads)},
                                                     {"WRITES", number(32, port.writes)},
                                                     {"LINES", number(32, port.lines)},
                                                     {"AHEAD", number(32, port.reads_ahead)}});
    unit.inputs.insert(
        unit.inputs.end(),
        {{"base", netlist_.control_bits(memory.buffer.offset, 64)},
         {"size", size},
         {"in_order", netlist_.in_order},
         {"invalidate", invalidate_},
         {"flush", flush_},
         {"request_valid", all_of({netlist_.advance, wires.is_asked()})},
         {"request_write", port.reads ? any_of(writes) : number(1, 1)},
         {"request_offset", wires.merge(&Request::address, buffer_offset_bits)},
         {"request_data", wires.merge(&Request::word, memory.word_bits())},
         {"request_mask", wires.merge(&Request::lanes, memory.word_bytes)},
         {"response_take", all_of({netlist_.advance, any_of(awaits)})},
         {"from_port", slice(to_units_, place * unit_from_port_bits, unit_from_port_bits)}});
    netlist_.stalls.push_back(invert(output("request_ready", 1)));
    netlist_.stalls.push_back(all_of({any_of(awaits), invert(output("response_valid", 1))}));
    unit.outputs.emplace_back("response_data", wires.word);
    idles_.push_back(output("idle", 1));
    from_units_.push_back(output("to_port", unit_to_port_bits));
    module_.items.emplace_back(std::move(unit));
    netlist_.area += port.gathers ? gather_unit_area(memory.word_bytes)
                                  : buffer_unit_area({.reads = port.reads,
                                                      .writes = port.writes,
                                                      .bytes = memory.word_bytes,
                                                      .lines = port.lines,
                                                      .ahead = port.reads_ahead});
  }

  void watch(const Request& request, const Expr& size) {
    constexpr unsigned bits = buffer_offset_bits + 1;
    const unsigned site = *request.access->site;
    const Expr end = infix(zero_extend(request.address, bits), "+",
                           number(bits, netlist_.kernel.sites[site].bytes));
    const Expr is_fault = all_of({netlist_.advance, request.is_due, request.enable,
                                  infix(end, ">", zero_extend(size, bits))});
    faults_.emplace_back(is_fault, number(32, site + 1));
    fault_offsets_.emplace_back(is_fault, request.address);
  }

  /// While buffers may overlap, nothing moves after a store until memory has it, and then every
  /// unit forgets what it has read.
  void add_ordering(const Expr& start, const Expr& is_finishing) {
    module_.comment("The order of accesses");
    const Expr are_idle = module_.define(module_.fresh_name("units_idle"), all_of(idles_));
    netlist_.quiet.push_back(are_idle);
    Expr is_draining = number(1, 0);
    if (netlist_.kernel.has_ordered_mode) {
      is_draining = netlist_.add_register("draining", 1);
      module_.items.emplace_back(
          Process{{{are_idle, is_draining, number(1, 0)},
                   {all_of({netlist_.in_order, netlist_.advance, any_of(stores_)}), is_draining,
                    number(1, 1)},
                   {netlist_.reset, is_draining, number(1, 0)}}});
      netlist_.stalls.push_back(is_draining);
    }
    module_.assign(flush_, any_of({is_finishing, is_draining}));
    module_.assign(invalidate_, any_of({start, all_of({is_draining, are_idle})}));
  }

  void add_port() {
    module_.comment("The memory port");
    Instance port = netlist_.start_unit("headrace_memory_port", "memory_port");
    port.parameters = {{"UNITS", number(32, from_units_.size())},
                       {"READERS", number(readers_)},
                       {"WRITERS", number(writers_)}};
    port.inputs.emplace_back("from_units", concat(from_units_));
    port.outputs.emplace_back("to_units", to_units_);
    netlist_.export_bus(port, "m_axi_", "m_axi_gmem_", axi_signals);
    module_.items.emplace_back(std::move(port));
    netlist_.area += memory_port_area(readers_.popcount(), writers_.popcount());
  }

  Netlist& netlist_;
  Module& module_;
  Expr flush_;
  Expr invalidate_;
  Expr to_units_;
  llvm::APInt readers_;
  llvm::APInt writers_;
  std::vector<Expr> from_units_;
  std::vector<Expr> idles_;
  std::vector<Expr> stores_;
  std::vector<std::pair<Expr, Expr>> faults_;
  std::vector<std::pair<Expr, Expr>> fault_offsets_;
};

} // namespace

void add_buffers(Netlist& netlist, const Expr& start, const Expr& is_finishing) {
  BufferWriter(netlist).run(start, is_finishing);
}

} // namespace headrace::fpga
