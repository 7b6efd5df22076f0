#include "fpga/memory/forwarding.h"

#include "fpga/graph/builder.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// The variables that remember one store.
struct Recent {
  unsigned is_valid;
  unsigned address;
  unsigned word;
};

struct Bypass {
  NodeId store = 0;
  unsigned stores = 0;
  DenseSet<unsigned> loads;
  std::vector<Recent> newest_first;
  std::optional<unsigned> are_distinct; ///< The variable that says so, if it matters.
  SmallVector<NodeId> stored;           ///< The inputs of the store, once it is made anew.
};

MapVector<unsigned, Bypass> find_bypasses(Segment& loop, const Kernel& kernel, unsigned depth) {
  MapVector<unsigned, Bypass> bypasses;
  DenseMap<unsigned, NodeId> loads;
  for (const auto [id, node] : enumerate(loop.nodes)) {
    if (node.op == Op::load)
      loads[node.index] = id;
    if (node.op == Op::store) {
      Bypass& bypass = bypasses[kernel.accesses[node.index].target];
      bypass.store = id;
      ++bypass.stores;
    }
  }
  for (auto& [memory, bypass] : bypasses) {
    const Node& store = loop.nodes[bypass.store];
    const Node& lanes = loop.nodes[store.inputs[3]];
    if (kernel.memories[memory].storage == Storage::streamed_buffer || bypass.stores != 1 ||
        lanes.op != Op::constant || !lanes.value.isAllOnes())
      continue;
    for (Order& order : loop.orders) {
      if (order.from == store.index && order.distance != 0 && order.distance <= depth &&
          loads.lookup_or(order.to, bypass.store) < bypass.store) {
        bypass.loads.insert(order.to);
        order.distance = depth + 1;
      }
    }
  }
  bypasses.remove_if([](const auto& entry) { return entry.second.loads.empty(); });
  return bypasses;
}

NodeId read(Builder& builder, const Kernel& kernel, unsigned variable) {
  return builder.read(variable, kernel.variables[variable].width);
}

NodeId word_number(Builder& builder, const Memory& memory, NodeId address) {
  const unsigned low = memory.is_buffer() ? Log2_32(memory.word_bytes) : 0;
  return builder.resize(builder.slice(address, low, builder.width(address) - low),
                        memory.address_bits());
}

/// Nothing is remembered once the loop ends, for other code may then write the array. Nor is it
/// while buffers may overlap, when each iteration waits for the last anyway.
void remember(Builder& builder, const Kernel& kernel, const Memory& memory, const Bypass& bypass,
              NodeId repeats) {
  if (bypass.are_distinct)
    repeats = builder.both(repeats, read(builder, kernel, *bypass.are_distinct));
  std::array<NodeId, 3> newer{bypass.stored[0], word_number(builder, memory, bypass.stored[1]),
                              bypass.stored[2]};
  for (const auto& [is_valid, address, word] : bypass.newest_first) {
    const std::array older{read(builder, kernel, is_valid), read(builder, kernel, address),
                           read(builder, kernel, word)};
    const NodeId always = builder.constant(1, 1);
    builder.effect(Op::write, is_valid, {always, builder.both(newer[0], repeats)});
    builder.effect(Op::write, address, {always, newer[1]});
    builder.effect(Op::write, word, {always, newer[2]});
    newer = older;
  }
}

} // namespace

bool forward_stores(Segment& loop, Kernel& kernel, unsigned depth) {
  MapVector<unsigned, Bypass> bypasses = find_bypasses(loop, kernel, depth);
  if (bypasses.empty())
    return false;
  for (auto& [number, bypass] : bypasses) {
    const Memory& memory = kernel.memories[number];
    if (memory.is_buffer() && kernel.has_ordered_mode) {
      bypass.are_distinct = kernel.variables.size();
      kernel.variables.push_back({"distinct_buffers", 1, kernel.registers.distinct_buffers});
    }
    for (unsigned age = 0; age < depth; ++age) {
      const unsigned first = kernel.variables.size();
      kernel.variables.push_back(
          {.name = memory.name + "_stored", .width = 1, .starts_clear = true});
      kernel.variables.push_back({memory.name + "_stored_at", memory.address_bits()});
      kernel.variables.push_back(
          {.name = memory.name + "_stored_word", .width = memory.word_bits(), .memory = number});
      bypass.newest_first.push_back({first, first + 1, first + 2});
    }
  }

  std::optional<NodeId> repeats;
  rewrite(loop, [&](Builder& builder, NodeId id, ArrayRef<NodeId> inputs) {
    const Node& node = loop.nodes[id];
    NodeId made = builder.copy(node, inputs);
    if (node.op == Op::repeat)
      repeats = inputs[0];
    for (auto& [number, bypass] : bypasses) {
      const Memory& memory = kernel.memories[number];
      if (id == bypass.store)
        bypass.stored.assign(inputs.begin(), inputs.end());
      if (id + 1 == loop.nodes.size())
        remember(builder, kernel, memory, bypass, repeats.value_or(builder.constant(1, 0)));
      if (node.op != Op::load || !bypass.loads.contains(node.index))
        continue;
      builder.origin.operation = "forward";
      for (const auto& [is_valid, address, word] : reverse(bypass.newest_first)) {
        const NodeId is_same =
            builder.equal(read(builder, kernel, address), word_number(builder, memory, inputs[1]));
        const NodeId matches = builder.both(read(builder, kernel, is_valid), is_same);
        made = builder.select(matches, read(builder, kernel, word), made);
      }
    }
    return made;
  });
  return true;
}

} // namespace headrace::fpga
