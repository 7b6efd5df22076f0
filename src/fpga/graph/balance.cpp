#include "fpga/graph/balance.h"

#include "fpga/graph/builder.h"

#include <llvm/ADT/DenseMap.h>

#include <set>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// In levels of logic: later than any input that does not go round the loop.
constexpr unsigned carried_lateness = 1U << 20;
constexpr unsigned load_lateness = 16;

bool is_associative(Op op) {
  return op == Op::add || op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
}

class Balancer {
public:
  explicit Balancer(const Segment& segment)
      : nodes_(segment.nodes), is_inner_(nodes_.size()), lateness_(nodes_.size()),
        made_(nodes_.size()) {
    std::vector<unsigned> uses(nodes_.size());
    for (const Node& node : nodes_) {
      for (const NodeId input : node.inputs)
        is_inner_[input] =
            ++uses[input] == 1 && is_associative(node.op) && nodes_[input].op == node.op;
      if (node.op == Op::write && segment.repeats)
        written_[node.index] = node.inputs[1];
    }
  }

  NodeId remake(Builder& builder, NodeId id, ArrayRef<NodeId> inputs) {
    const Node& node = nodes_[id];
    for (const NodeId input : node.inputs)
      lateness_[id] = std::max(lateness_[id], lateness_[input]);
    lateness_[id] += node.op == Op::load ? load_lateness : node.op > Op::spread;
    made_[id] = is_associative(node.op) && !is_inner_[id] ? regroup(builder, id)
                                                          : builder.copy(node, inputs);
    return made_[id];
  }

private:
  /// Whether the next value of the variable that `leaf` reads is made from `root`.
  [[nodiscard]] bool goes_round(NodeId leaf, NodeId root) const {
    while (is_wiring(nodes_[leaf].op))
      leaf = nodes_[leaf].inputs[0];
    return nodes_[leaf].op == Op::read && written_.lookup_or(nodes_[leaf].index, 0) >= root;
  }

  NodeId regroup(Builder& builder, NodeId root) {
    std::multiset<std::pair<unsigned, NodeId>> terms;
    for (auto pending = nodes_[root].inputs; !pending.empty();) {
      const NodeId id = pending.pop_back_val();
      if (is_inner_[id])
        append_range(pending, nodes_[id].inputs);
      else
        terms.emplace(lateness_[id] + (goes_round(id, root) ? carried_lateness : 0), made_[id]);
    }
    while (terms.size() > 1) {
      const auto first = terms.extract(terms.begin()).value();
      const auto second = terms.extract(terms.begin()).value();
      terms.emplace(second.first + 1, builder.copy(nodes_[root], {first.second, second.second}));
    }
    return terms.begin()->second;
  }

  const std::vector<Node>& nodes_;
  std::vector<bool> is_inner_; ///< Whether its one use is by the same operation.
  std::vector<unsigned> lateness_;
  std::vector<NodeId> made_;
  DenseMap<unsigned, NodeId> written_;
};

} // namespace

void balance_chains(Segment& segment) {
  Balancer balancer(segment);
  rewrite(segment, [&](Builder& builder, NodeId id, ArrayRef<NodeId> inputs) {
    return balancer.remake(builder, id, inputs);
  });
}

} // namespace headrace::fpga
