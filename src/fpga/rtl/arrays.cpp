// Arrays on the chip, in the forms from which synthesis infers RAMs.

#include "fpga/rtl/netlist.h"

#include <fmt/format.h>

namespace headrace::fpga {
namespace {

using namespace verilog;
using llvm::divideCeil;

std::string full_name(const Memory& memory) {
  return memory.banks == 1 ? memory.name : fmt::format("{}_bank{}", memory.name, memory.bank);
}

const char* style_of(const Memory& memory) {
  if (memory.storage == Storage::block_ram)
    return "block";
  const bool is_written =
      llvm::any_of(memory.ports, [](const fpga::Port& port) { return port.writes; });
  return memory.storage == Storage::lut_ram && is_written ? "distributed" : "registers";
}

void count_area(const Memory& memory, FpgaArea& area) {
  const std::uint64_t bits = memory.word_bits();
  const std::uint64_t copies =
      llvm::count_if(memory.ports, [](const fpga::Port& port) { return port.reads; });
  for (const fpga::Port& port : memory.ports)
    area.luts += (port.users - 1) * (memory.address_bits() + (port.writes ? bits : 0)) / 2;
  if (memory.storage == Storage::block_ram) {
    // An 18-kilobit RAM is 512 words of 32 bits and more, or deeper and narrower.
    area.block_rams +=
        copies * std::max(divideCeil(bits, 32), divideCeil(bits * memory.words, 16384));
    return;
  }
  area.flip_flops += copies * bits;
  if (memory.storage == Storage::lut_ram) {
    area.luts += copies * bits * divideCeil(memory.words, 64);
  } else {
    area.flip_flops += bits * memory.words;
    area.luts += memory.ports.size() * bits * memory.words / 3;
  }
}

void add_array(Netlist& netlist, const Memory& memory,
               const std::vector<Netlist::PortWires>& wires) {
  using Request = Netlist::Request;
  Module& module = netlist.module;
  module.comment(fmt::format("Array '{}'", full_name(memory)));
  const Expr array =
      module.declare_register(module.fresh_name(full_name(memory), true), memory.word_bits());
  module.declarations.back().words = memory.words;
  module.declarations.back().ram_style = style_of(memory);
  module.declarations.back().contents = memory.contents;
  const auto define = [&](std::string_view role, const Expr& value) {
    return value.kind == Expr::Kind::number
               ? value
               : module.define(module.fresh_name(fmt::format("{}_{}", array.text, role)), value);
  };

  Process process;
  for (const auto [port, own] : llvm::zip(memory.ports, wires)) {
    const Expr place =
        element(array, module.define(module.fresh_name(array.text + "_address"),
                                     own.merge(&Request::address, memory.address_bits())));
    if (port.reads) {
      process.updates.push_back({netlist.advance, own.word, place});
      continue;
    }
    const Expr writes = define("writes", all_of({netlist.advance, own.is_asked()}));
    const Expr word = define("written", own.merge(&Request::word, memory.word_bits()));
    const Expr lanes = define("lanes", own.merge(&Request::lanes, memory.lanes()));
    const unsigned lane_bits = 8 * memory.lane_bytes;
    for (unsigned lane = 0; lane < memory.lanes(); ++lane)
      process.updates.push_back({all_of({writes, slice(lanes, lane, 1)}),
                                 slice(place, lane * lane_bits, lane_bits),
                                 slice(word, lane * lane_bits, lane_bits)});
  }
  const bool is_written =
      llvm::any_of(memory.ports, [](const fpga::Port& port) { return port.writes; });
  if (!is_written && memory.contents.empty())
    module.declarations.back().contents.assign(memory.words,
                                               llvm::APInt::getZero(memory.word_bits()));
  module.items.emplace_back(std::move(process));
  count_area(memory, netlist.area);
}

} // namespace

void declare_memories(Netlist& netlist) {
  Module& module = netlist.module;
  for (const Memory& memory : netlist.kernel.memories) {
    std::vector<Netlist::PortWires>& wires = netlist.memory_ports.emplace_back(memory.ports.size());
    for (auto [port, own] : llvm::zip(memory.ports, wires)) {
      const std::string name = module.fresh_name(full_name(memory) + "_word", true);
      if (memory.is_buffer())
        own.word = module.declare_wire(name, memory.word_bits());
      else if (port.reads)
        own.word = module.declare_register(name, memory.word_bits());
    }
  }
}

void add_arrays(Netlist& netlist) {
  for (const auto [memory, wires] : llvm::zip(netlist.kernel.memories, netlist.memory_ports))
    if (!memory.is_buffer() && !memory.ports.empty())
      add_array(netlist, memory, wires);
}

} // namespace headrace::fpga
