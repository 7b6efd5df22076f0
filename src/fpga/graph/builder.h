#pragma once

#include "fpga/graph/graph.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/KnownBits.h>

#include <unordered_map>

namespace headrace::fpga {

/// Makes the nodes of one segment, each as narrow as what is known of its inputs allows.
///
/// Constants are folded, equal nodes are shared, and whatever needs no logic, such as a mask or a
/// shift by a constant, becomes wiring. So the delay of a node is that of the logic that is built.
class Builder {
public:
  Origin origin; ///< Given to each new node.

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] unsigned width(NodeId id) const { return nodes_[id].width; }
  [[nodiscard]] const llvm::KnownBits& known(NodeId id) const { return facts_[id].bits; }
  /// The bits below those that are always 0.
  [[nodiscard]] unsigned unsigned_bits(NodeId id) const { return known(id).countMaxActiveBits(); }
  /// The bits from which the value is an extension of the sign.
  [[nodiscard]] unsigned signed_bits(NodeId id) const { return facts_[id].signed_bits; }
  [[nodiscard]] bool is_zero(NodeId id) const { return known(id).isZero(); }
  [[nodiscard]] std::optional<llvm::APInt> as_constant(NodeId id) const;

  NodeId constant(const llvm::APInt& value);
  NodeId constant(unsigned width, std::uint64_t value);
  NodeId read(unsigned variable, unsigned width);

  NodeId slice(NodeId value, unsigned low, unsigned width);
  NodeId top_bit(NodeId value) { return slice(value, width(value) - 1, 1); }
  NodeId concat(llvm::ArrayRef<NodeId> lowest_first);
  NodeId spread(NodeId bit, unsigned width);
  /// Cuts a value to `width`, or extends it.
  NodeId resize(NodeId value, unsigned width, bool is_signed = false);
  /// `value` at bit `low` of `width` bits that are otherwise 0.
  NodeId place(NodeId value, unsigned low, unsigned width);

  NodeId bit_not(NodeId value);
  NodeId bitwise(Op op, NodeId first, NodeId second);
  NodeId both(NodeId first, NodeId second) { return bitwise(Op::bit_and, first, second); }
  NodeId either(NodeId first, NodeId second) { return bitwise(Op::bit_or, first, second); }
  NodeId select(NodeId bit, NodeId if_set, NodeId if_clear);
  NodeId add(NodeId first, NodeId second);
  NodeId subtract(NodeId first, NodeId second);
  NodeId multiply(NodeId first, NodeId second, unsigned width);
  NodeId shift(Op op, NodeId value, NodeId amount);
  NodeId equal(NodeId first, NodeId second);
  NodeId less(NodeId first, NodeId second, bool is_signed = false);

  /// An effect that is never enabled is left out, and gives 0.
  NodeId effect(Op op, unsigned index, llvm::ArrayRef<NodeId> inputs, unsigned width = 0);

  /// A node like `model`, from another segment, with other inputs.
  NodeId copy(const Node& model, llvm::ArrayRef<NodeId> inputs);

  /// The nodes that an effect needs. A load that nothing uses is no effect.
  std::vector<Node> finish() &&;

private:
  struct Facts {
    llvm::KnownBits bits;
    unsigned signed_bits = 0;
  };

  NodeId make(Op op, unsigned width, llvm::ArrayRef<NodeId> inputs, unsigned index = 0);
  NodeId intern(Node node);
  [[nodiscard]] Facts facts_of(const Node& node) const;
  /// The high bits that are known in both values, and the same.
  [[nodiscard]] unsigned common_high_bits(NodeId first, NodeId second) const;

  std::vector<Node> nodes_;
  std::vector<Facts> facts_;
  std::unordered_multimap<std::size_t, NodeId> by_hash_;
};

/// Makes a segment's nodes anew. `remake` gives what stands for a node, whose inputs are made.
using Remake = llvm::function_ref<NodeId(Builder&, NodeId old, llvm::ArrayRef<NodeId> inputs)>;
void rewrite(Segment& segment, Remake remake);

} // namespace headrace::fpga
