// The builder's store of nodes, and its wiring. logic.cpp has the operations that cost something.

#include "fpga/graph/builder.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace headrace::fpga {

std::optional<APInt> Builder::as_constant(NodeId id) const {
  return nodes_[id].op == Op::constant ? std::optional(nodes_[id].value) : std::nullopt;
}

Builder::Facts Builder::facts_of(const Node& node) const {
  Facts facts{KnownBits(node.width), node.width};
  if (node.op == Op::constant) {
    facts.bits = KnownBits::makeConstant(node.value);
  } else if (node.op == Op::concat) {
    unsigned low = 0;
    for (const NodeId part : node.inputs) {
      facts.bits.insertBits(known(part), low);
      low += width(part);
    }
    const Node& top = nodes_[node.inputs.back()];
    if (top.op == Op::spread) {
      const NodeId below = node.inputs[node.inputs.size() - 2];
      const Node& bit = nodes_[top.inputs[0]];
      const Node& rest = nodes_[below];
      const bool is_sliced = rest.op == Op::slice;
      const bool extends_sign =
          top.inputs[0] == below ||
          (bit.op == Op::slice && bit.inputs[0] == (is_sliced ? rest.inputs[0] : below) &&
           bit.index == (is_sliced ? rest.index : 0) + rest.width - 1);
      facts.signed_bits = node.width - top.width + (extends_sign ? 0 : 1);
    }
  } else if (node.op == Op::spread) {
    facts.signed_bits = 1;
  }
  if (node.width != 0)
    facts.signed_bits = std::min(facts.signed_bits, facts.bits.countMaxSignificantBits());
  return facts;
}

NodeId Builder::intern(Node node) {
  const std::size_t hash =
      hash_combine(node.op, node.width, node.index, node.value, hash_combine_range(node.inputs));
  if (!is_effect(node.op)) {
    for (const auto& [_, id] : make_range(by_hash_.equal_range(hash))) {
      const Node& other = nodes_[id];
      if (other.op == node.op && other.width == node.width && other.index == node.index &&
          other.inputs == node.inputs && other.value == node.value)
        return id;
    }
    by_hash_.emplace(hash, nodes_.size());
  }
  node.origin = origin;
  facts_.push_back(facts_of(node));
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

NodeId Builder::make(Op op, unsigned width, ArrayRef<NodeId> inputs, unsigned index) {
  return intern(
      {.op = op, .width = width, .inputs = SmallVector<NodeId, 3>(inputs), .index = index});
}

NodeId Builder::constant(const APInt& value) {
  return intern({.op = Op::constant, .width = value.getBitWidth(), .value = value});
}

NodeId Builder::constant(unsigned width, std::uint64_t value) {
  return constant(APInt(64, value).zextOrTrunc(width));
}

NodeId Builder::read(unsigned variable, unsigned width) {
  return width == 0 ? constant(0, 0) : make(Op::read, width, {}, variable);
}

NodeId Builder::slice(NodeId value, unsigned low, unsigned bits) {
  if (bits == 0)
    return constant(0, 0);
  if (bits == width(value))
    return value;
  const Node node = nodes_[value];
  switch (node.op) {
  case Op::constant:
    return constant(node.value.extractBits(bits, low));
  case Op::slice:
    return slice(node.inputs[0], node.index + low, bits);
  case Op::spread:
    return spread(node.inputs[0], bits);
  case Op::concat: {
    SmallVector<NodeId> parts;
    unsigned start = 0;
    for (const NodeId part : node.inputs) {
      const unsigned from = std::max(low, start);
      const unsigned to = std::min(low + bits, start + width(part));
      if (from < to)
        parts.push_back(slice(part, from - start, to - from));
      start += width(part);
    }
    return concat(parts);
  }
  default:
    return make(Op::slice, bits, {value}, low);
  }
}

NodeId Builder::concat(ArrayRef<NodeId> lowest_first) {
  SmallVector<NodeId> flat;
  for (const NodeId part : lowest_first) {
    if (nodes_[part].op == Op::concat)
      append_range(flat, nodes_[part].inputs);
    else if (width(part) != 0)
      flat.push_back(part);
  }
  SmallVector<NodeId> parts;
  unsigned total = 0;
  for (const NodeId part : flat) {
    total += width(part);
    const Node high = nodes_[part];
    const Node low = parts.empty() ? Node{.op = Op::read} : nodes_[parts.back()];
    const bool is_akin = low.op == high.op && low.inputs == high.inputs;
    if (is_akin && low.op == Op::constant)
      parts.back() = constant(high.value.concat(low.value));
    else if (is_akin && low.op == Op::slice && low.index + low.width == high.index)
      parts.back() = slice(low.inputs[0], low.index, low.width + high.width);
    else if (is_akin && low.op == Op::spread)
      parts.back() = spread(low.inputs[0], low.width + high.width);
    else
      parts.push_back(part);
  }
  if (parts.empty())
    return constant(0, 0);
  return parts.size() == 1 ? parts[0] : make(Op::concat, total, parts);
}

NodeId Builder::spread(NodeId bit, unsigned bits) {
  if (bits == 0)
    return constant(0, 0);
  if (const auto value = as_constant(bit))
    return constant(value->sext(bits));
  return bits == 1 ? bit : make(Op::spread, bits, {bit});
}

NodeId Builder::resize(NodeId value, unsigned bits, bool is_signed) {
  if (bits <= width(value))
    return slice(value, 0, bits);
  const unsigned more = bits - width(value);
  return concat({value, is_signed ? spread(top_bit(value), more) : constant(more, 0)});
}

NodeId Builder::place(NodeId value, unsigned low, unsigned bits) {
  return resize(concat({constant(low, 0), value}), bits);
}

NodeId Builder::effect(Op op, unsigned index, ArrayRef<NodeId> inputs, unsigned bits) {
  return is_zero(inputs[0]) ? constant(bits, 0) : make(op, bits, inputs, index);
}

NodeId Builder::copy(const Node& model, ArrayRef<NodeId> inputs) {
  switch (model.op) {
  case Op::constant:
    return constant(model.value);
  case Op::read:
    return read(model.index, model.width);
  case Op::slice:
    return slice(inputs[0], model.index, model.width);
  case Op::concat:
    return concat(inputs);
  case Op::spread:
    return spread(inputs[0], model.width);
  case Op::bit_not:
    return bit_not(inputs[0]);
  case Op::bit_and:
  case Op::bit_or:
  case Op::bit_xor:
    return bitwise(model.op, inputs[0], inputs[1]);
  case Op::select:
    return select(inputs[0], inputs[1], inputs[2]);
  case Op::add:
    return add(inputs[0], inputs[1]);
  case Op::subtract:
    return subtract(inputs[0], inputs[1]);
  case Op::multiply:
    return multiply(inputs[0], inputs[1], model.width);
  case Op::shift_left:
  case Op::shift_right:
  case Op::shift_right_signed:
    return shift(model.op, inputs[0], inputs[1]);
  case Op::equal:
    return equal(inputs[0], inputs[1]);
  case Op::less:
  case Op::less_signed:
    return less(inputs[0], inputs[1], model.op == Op::less_signed);
  default:
    return effect(model.op, model.index, inputs, model.width);
  }
}

std::vector<Node> Builder::finish() && {
  std::vector<bool> is_live(nodes_.size());
  for (NodeId id = nodes_.size(); id-- > 0;) {
    is_live[id] = is_live[id] || (is_effect(nodes_[id].op) && nodes_[id].op != Op::load);
    if (is_live[id])
      for (const NodeId input : nodes_[id].inputs)
        is_live[input] = true;
  }
  std::vector<Node> live;
  std::vector<NodeId> new_ids(nodes_.size());
  for (auto [id, node] : enumerate(nodes_)) {
    if (!is_live[id])
      continue;
    for (NodeId& input : node.inputs)
      input = new_ids[input];
    new_ids[id] = live.size();
    live.push_back(std::move(node));
  }
  return live;
}

void rewrite(Segment& segment, Remake remake) {
  Builder builder;
  std::vector<NodeId> made;
  for (const auto [id, node] : enumerate(segment.nodes)) {
    SmallVector<NodeId> inputs;
    for (const NodeId input : node.inputs)
      inputs.push_back(made[input]);
    builder.origin = node.origin;
    made.push_back(remake(builder, id, inputs));
  }
  segment.nodes = std::move(builder).finish();
}

} // namespace headrace::fpga
