#include "fpga/graph/cycles.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

using Edges = std::vector<SmallVector<NodeId, 3>>;

/// What each node waits for, in its own iteration or in an earlier one.
Edges find_sources(const Segment& segment) {
  DenseMap<unsigned, NodeId> writes;
  DenseMap<unsigned, NodeId> accesses;
  std::optional<NodeId> repeat;
  for (const auto [id, node] : enumerate(segment.nodes)) {
    if (node.op == Op::write && segment.repeats)
      writes[node.index] = id;
    else if (node.op == Op::repeat)
      repeat = id;
    else if (is_access(node.op))
      accesses[node.index] = id;
  }
  Edges sources;
  for (const Node& node : segment.nodes) {
    sources.push_back(node.inputs);
    if (node.op == Op::read && writes.contains(node.index))
      sources.back().push_back(writes[node.index]);
    if (node.op == Op::load && repeat)
      sources.back().push_back(*repeat);
  }
  for (const Order& order : segment.orders)
    if (accesses.contains(order.from) && accesses.contains(order.to))
      sources[accesses[order.to]].push_back(accesses[order.from]);
  return sources;
}

} // namespace

// Kosaraju's algorithm.
std::vector<NodeId> find_cycles(const Segment& segment) {
  const std::size_t count = segment.nodes.size();
  Edges sources = find_sources(segment);
  Edges users(count);
  for (const auto [id, own] : enumerate(sources))
    for (const NodeId source : own)
      users[source].push_back(id);

  std::vector<bool> is_seen(count);
  const auto search = [&](NodeId start, Edges& edges, const auto& finish) {
    for (SmallVector<NodeId> path(is_seen[start] ? 0 : 1, start); !path.empty();) {
      is_seen[path.back()] = true;
      if (edges[path.back()].empty())
        finish(path.pop_back_val());
      else if (const NodeId next = edges[path.back()].pop_back_val(); !is_seen[next])
        path.push_back(next);
    }
  };
  std::vector<NodeId> finished;
  for (NodeId id = 0; id < count; ++id)
    search(id, sources, [&](NodeId each) { finished.push_back(each); });
  is_seen.assign(count, false);
  std::vector<NodeId> cycles(count);
  for (const NodeId id : reverse(finished))
    search(id, users, [&](NodeId each) { cycles[each] = id; });
  return cycles;
}

} // namespace headrace::fpga
