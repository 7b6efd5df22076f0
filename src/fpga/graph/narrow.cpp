#include "fpga/graph/narrow.h"

#include "fpga/graph/builder.h"

#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// For each node or variable, the bits that matter.
using Demands = std::vector<APInt>;

void demand_inputs(const Segment& segment, NodeId id, Demands& demands) {
  const Node& node = segment.nodes[id];
  const APInt own = demands[id];
  unsigned low = 0;
  for (const auto [position, input] : enumerate(node.inputs)) {
    APInt& demand = demands[input];
    const unsigned bits = demand.getBitWidth();
    const bool is_bitwise = (node.op >= Op::bit_not && node.op <= Op::bit_xor) ||
                            (node.op == Op::select && position != 0);
    const bool carries_up = (node.op >= Op::add && node.op <= Op::multiply) ||
                            (node.op == Op::shift_left && position == 0);
    if (node.op == Op::slice)
      demand |= own.zext(bits) << node.index;
    else if (node.op == Op::concat)
      demand |= own.extractBits(bits, low);
    else if (is_bitwise)
      demand |= own;
    else if (carries_up)
      demand.setLowBits(std::min(own.getActiveBits(), bits));
    else
      demand.setAllBits();
    low += bits;
  }
}

Demands find_demands(const Segment& segment, Demands& variables) {
  Demands demands;
  for (const Node& node : segment.nodes)
    demands.push_back(APInt::getZero(node.width));
  for (NodeId id = segment.nodes.size(); id-- > 0;) {
    const Node& node = segment.nodes[id];
    if (node.op == Op::read) {
      variables[node.index] |= demands[id];
    } else if (node.op == Op::write) {
      if (!variables[node.index].isZero())
        demands[node.inputs[0]].setAllBits();
      demands[node.inputs[1]] |= variables[node.index];
    } else if (!demands[id].isZero() || (is_effect(node.op) && node.op != Op::load)) {
      demand_inputs(segment, id, demands);
    }
  }
  return demands;
}

NodeId remake(Builder& builder, const Node& node, const APInt& demand, ArrayRef<NodeId> inputs) {
  if (demand.isZero() && (!is_effect(node.op) || node.op == Op::load))
    return builder.constant(node.width, 0);
  if (node.op < Op::bit_not || node.op > Op::shift_left)
    return builder.copy(node, inputs);

  const unsigned low = node.op <= Op::select ? demand.countr_zero() : 0;
  Node narrower = node;
  narrower.width = demand.getActiveBits() - low;
  SmallVector<NodeId> parts(inputs);
  for (auto [position, part] : enumerate(parts)) {
    const bool steers =
        node.op == Op::select ? position == 0 : node.op == Op::shift_left && position == 1;
    if (!steers)
      part = builder.slice(part, low, std::min(narrower.width, builder.width(part) - low));
  }
  return builder.place(builder.copy(narrower, parts), low, node.width);
}

} // namespace

void narrow(Kernel& kernel) {
  Demands variables;
  for (const Variable& variable : kernel.variables)
    variables.push_back(APInt::getZero(variable.width));
  std::vector<Demands> demands(kernel.segments.size());
  for (bool has_grown = true; has_grown;) {
    const Demands before = variables;
    for (std::size_t index = kernel.segments.size(); index-- > 0;)
      demands[index] = find_demands(kernel.segments[index], variables);
    has_grown = before != variables;
  }

  for (auto [variable, demand] : zip(kernel.variables, variables))
    variable.width = demand.getActiveBits();
  for (auto [segment, own] : zip(kernel.segments, demands)) {
    rewrite(segment, [&](Builder& builder, NodeId id, ArrayRef<NodeId> inputs) {
      const Node& node = segment.nodes[id];
      if (node.op != Op::read && node.op != Op::write)
        return remake(builder, node, own[id], inputs);
      const unsigned bits = kernel.variables[node.index].width;
      if (node.op == Op::read)
        return builder.resize(builder.read(node.index, bits), node.width);
      return bits == 0 ? builder.constant(0, 0)
                       : builder.copy(node, {inputs[0], builder.slice(inputs[1], 0, bits)});
    });
  }
}

} // namespace headrace::fpga
