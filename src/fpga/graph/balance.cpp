#include "fpga/graph/balance.h"

#include "fpga/graph/builder.h"
#include "fpga/graph/cycles.h"

#include <llvm/ADT/STLExtras.h>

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
      : nodes_(segment.nodes), cycles_(find_cycles(segment)), is_inner_(nodes_.size()),
        lateness_(nodes_.size()), made_(nodes_.size()) {
    std::vector<unsigned> uses(nodes_.size());
    for (const Node& node : nodes_)
      for (const NodeId input : node.inputs)
        is_inner_[input] =
            ++uses[input] == 1 && is_associative(node.op) && nodes_[input].op == node.op;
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
  NodeId regroup(Builder& builder, NodeId root) {
    std::multiset<std::pair<unsigned, NodeId>> terms;
    for (auto pending = nodes_[root].inputs; !pending.empty();) {
      const NodeId id = pending.pop_back_val();
      if (is_inner_[id])
        append_range(pending, nodes_[id].inputs);
      else
        terms.emplace(lateness_[id] + (cycles_[id] == cycles_[root] ? carried_lateness : 0),
                      made_[id]);
    }
    while (terms.size() > 1) {
      const auto first = terms.extract(terms.begin()).value();
      const auto second = terms.extract(terms.begin()).value();
      terms.emplace(second.first + 1, builder.copy(nodes_[root], {first.second, second.second}));
    }
    return terms.begin()->second;
  }

  const std::vector<Node>& nodes_;
  std::vector<NodeId> cycles_;
  std::vector<bool> is_inner_; ///< Whether its one use is by the same operation.
  std::vector<unsigned> lateness_;
  std::vector<NodeId> made_;
};

} // namespace

void balance_chains(Segment& segment) {
  Balancer balancer(segment);
  rewrite(segment, [&](Builder& builder, NodeId id, ArrayRef<NodeId> inputs) {
    return balancer.remake(builder, id, inputs);
  });
}

} // namespace headrace::fpga
