#include "fpga/graph/graph.h"

namespace headrace::fpga {

unsigned live_bits(const Node& node, const Segment& segment) {
  if (node.op != Op::concat)
    return node.op == Op::constant ? 0 : node.op == Op::spread ? 1 : node.width;
  unsigned bits = 0;
  for (const NodeId part : node.inputs)
    bits += live_bits(segment.nodes[part], segment);
  return bits;
}

} // namespace headrace::fpga
