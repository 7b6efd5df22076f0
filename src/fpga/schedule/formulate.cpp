#include "fpga/schedule/formulate.h"

#include "fpga/units/units.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// A larger array takes several block RAMs in depth, with a multiplexer after them.
constexpr std::uint64_t deepest_block_ram = 1024;
/// Levels of LUTs from an enable that may stall the pipeline to the registers that it holds.
constexpr int stall_levels = 4;

Problem::Operation memory_operation(const Access& access, bool is_load, const Kernel& kernel,
                                    const Part& part) {
  const Memory& memory = kernel.memories[access.target];
  const Port& port = memory.ports[access.port];
  Problem::Operation operation{.delay = part.multiplexer(port.users), .output_delay = 0};
  operation.latency = is_load ? load_latency(access, kernel) : 0;
  if (memory.is_buffer()) {
    operation.delay += 2 * part.lut;
    operation.output_delay = 2 * part.lut;
  } else if (!is_load) {
    operation.delay += part.ram_input + part.gate;
  } else if (memory.storage == Storage::block_ram) {
    operation.delay += part.ram_input;
    operation.output_delay =
        part.block_ram_output + (memory.words > deepest_block_ram ? part.lut : 0);
  } else {
    operation.delay += memory.storage == Storage::lut_ram ? part.lut + part.ram_input
                                                          : part.multiplexer(memory.words);
  }
  return operation;
}

Problem::Operation operation_of(const Node& node, const Segment& segment, const Kernel& kernel,
                                const Part& part) {
  switch (node.op) {
  case Op::load:
  case Op::store:
    return memory_operation(kernel.accesses[node.index], node.op == Op::load, kernel, part);
  case Op::receive:
  case Op::send:
    return {.delay = stall_levels * part.lut, .output_delay = part.lut};
  case Op::write:
  case Op::leave:
  case Op::repeat:
    return {.delay = part.gate, .decides_repeat = node.op == Op::repeat};
  default:
    return {.delay = part.delay(node, segment)};
  }
}

/// The fewest stages between two accesses that must keep their order.
unsigned gap_between(const Node& first, const Node& second, const Kernel& kernel) {
  const unsigned target = kernel.accesses[first.index].target;
  const bool share_target = target == kernel.accesses[second.index].target;
  if (first.op == Op::receive || first.op == Op::send)
    return first.op == second.op ? share_target : first.op == Op::send;
  if (first.op == Op::store)
    return 1;
  // A RAM gives the old word to a read in the cycle of a write. A unit may fetch it late.
  return kernel.memories[target].is_buffer() ? load_latency(kernel.accesses[first.index], kernel)
                                             : 0;
}

} // namespace

unsigned load_latency(const Access& access, const Kernel& kernel) {
  const Memory& memory = kernel.memories[access.target];
  return memory.ports[access.port].gathers ? gather_latency : memory.is_buffer() ? unit_latency : 1;
}

Problem formulate(const Segment& segment, const Kernel& kernel, const Timing& timing) {
  Problem problem{.budget = timing.period - timing.part.register_delay, .repeats = segment.repeats};
  std::map<std::tuple<bool, unsigned, unsigned>, unsigned> resources;
  DenseMap<unsigned, NodeId> accesses;
  DenseMap<unsigned, NodeId> reads;
  for (NodeId id = 0; id < segment.nodes.size(); ++id) {
    const Node& node = segment.nodes[id];
    Problem::Operation operation = operation_of(node, segment, kernel, timing.part);
    if (is_access(node.op)) {
      const Access& access = kernel.accesses[node.index];
      const std::tuple port(node.op >= Op::receive, access.target, access.port);
      operation.resource = resources.try_emplace(port, resources.size()).first->second;
      accesses[node.index] = id;
    } else if (node.op == Op::read) {
      reads[node.index] = id;
    }
    problem.operations.push_back(operation);
    for (const NodeId input : node.inputs)
      problem.edges.push_back({input, id, problem.operations[input].latency, 0, true});
  }

  for (NodeId id = 0; id < segment.nodes.size(); ++id) {
    const Node& node = segment.nodes[id];
    if (node.op != Op::write || !reads.contains(node.index))
      continue;
    problem.edges.push_back({.from = reads[node.index], .to = id});
    if (segment.repeats)
      problem.edges.push_back({.from = id, .to = reads[node.index], .latency = 1, .distance = 1});
  }
  for (const auto& [from, to, distance] : segment.orders) {
    if (!accesses.contains(from) || !accesses.contains(to))
      continue;
    const unsigned gap =
        gap_between(segment.nodes[accesses[from]], segment.nodes[accesses[to]], kernel);
    problem.edges.push_back({accesses[from], accesses[to], gap, distance});
  }
  return problem;
}

} // namespace headrace::fpga
