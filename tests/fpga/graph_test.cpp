#include "fpga/graph/balance.h"
#include "fpga/graph/builder.h"
#include "fpga/graph/fit.h"
#include "fpga/graph/narrow.h"

#include <gtest/gtest.h>

#include <random>

namespace headrace::fpga {
namespace {

using llvm::APInt;

APInt evaluate(const Node& node, const std::vector<APInt>& in) {
  switch (node.op) {
  case Op::slice:
    return in[0].extractBits(node.width, node.index);
  case Op::concat:
    return std::accumulate(in.begin() + 1, in.end(), in[0],
                           [](const APInt& low, const APInt& high) { return high.concat(low); });
  case Op::spread:
    return in[0].sext(node.width);
  case Op::bit_not:
    return ~in[0];
  case Op::bit_and:
    return in[0] & in[1];
  case Op::bit_or:
    return in[0] | in[1];
  case Op::bit_xor:
    return in[0] ^ in[1];
  case Op::select:
    return in[0].isOne() ? in[1] : in[2];
  case Op::add:
    return in[0] + in[1];
  case Op::subtract:
    return in[0] - in[1];
  case Op::multiply:
    return in[0].zext(node.width) * in[1].zext(node.width);
  case Op::shift_left:
    return in[0].shl(in[1]);
  case Op::shift_right:
    return in[0].lshr(in[1]);
  case Op::shift_right_signed:
    return in[0].ashr(in[1]);
  case Op::equal:
    return {1, in[0] == in[1]};
  case Op::less:
    return {1, in[0].ult(in[1])};
  case Op::less_signed:
    return {1, in[0].slt(in[1])};
  default:
    return node.value;
  }
}

/// The words that a segment sends.
std::vector<APInt> run(const Segment& segment, const std::vector<APInt>& variables) {
  std::vector<APInt> values;
  std::vector<APInt> sent;
  for (const Node& node : segment.nodes) {
    std::vector<APInt> inputs;
    for (const NodeId input : node.inputs)
      inputs.push_back(values[input]);
    if (node.op == Op::send)
      sent.push_back(inputs[1]);
    values.push_back(node.op == Op::read ? variables[node.index].trunc(node.width)
                                         : evaluate(node, inputs));
  }
  return sent;
}

/// A graph just as it is drawn, with no builder to simplify it.
class RandomGraph {
public:
  explicit RandomGraph(unsigned seed) : random_(seed) {
    kernel.segments.emplace_back();
    const NodeId always = add({.op = Op::constant, .width = 1, .value = APInt(1, 1)});
    for (unsigned output = 0; output < 3; ++output)
      add({.op = Op::send, .inputs = {always, value(1 + below(output == 0 ? 140 : 20), 5)}});
  }

  Kernel kernel;

  /// Runs of equal bits are what make carries and comparisons go wrong.
  APInt bits(unsigned width) {
    APInt result(width, 0);
    const unsigned longest_run = 1 + below(2) * below(2 * width);
    for (unsigned low = 0, high = 0; low < width; low = high) {
      high = std::min(width, low + 1 + below(longest_run));
      if (below(2) == 0)
        result.setBits(low, high);
    }
    return result;
  }

private:
  unsigned below(unsigned limit) { return random_() % limit; }

  NodeId add(Node node) {
    kernel.segments[0].nodes.push_back(std::move(node));
    return kernel.segments[0].nodes.size() - 1;
  }

  NodeId leaf(unsigned width) {
    if (below(3) == 0)
      return add({.op = Op::constant, .width = width, .value = bits(width)});
    kernel.variables.push_back({"input", width});
    return add({.op = Op::read,
                .width = width,
                .index = static_cast<unsigned>(kernel.variables.size() - 1)});
  }

  NodeId extension(unsigned width, unsigned depth) {
    const unsigned kept = 1 + below(width - 1);
    const NodeId low = value(kept, depth);
    const NodeId sign = add({.op = Op::slice, .width = 1, .inputs = {low}, .index = kept - 1});
    const NodeId fill =
        below(2) == 0 ? sign : add({.op = Op::constant, .width = 1, .value = APInt(1, 0)});
    const NodeId high = add({.op = Op::spread, .width = width - kept, .inputs = {fill}});
    return add({.op = Op::concat, .width = width, .inputs = {low, high}});
  }

  NodeId value(unsigned width, unsigned depth) {
    if (depth-- == 0)
      return leaf(width);
    if (width > 1 && below(3) == 0)
      return extension(width, depth);
    const auto last = static_cast<unsigned>(width == 1 ? Op::less_signed : Op::shift_right_signed);
    const auto first = static_cast<unsigned>(Op::slice);
    Node node{.op = static_cast<Op>(first + below(last - first + 1)), .width = width};
    std::vector<unsigned> widths{width, width};
    if (node.op == Op::slice) {
      node.index = below(20);
      widths = {node.index + width + below(20)};
    } else if (node.op == Op::concat && width > 1) {
      widths[0] = 1 + below(width - 1);
      widths[1] -= widths[0];
    } else if (node.op <= Op::bit_not) {
      widths = {node.op == Op::spread ? 1 : width};
    } else if (node.op == Op::select) {
      widths = {1, width, width};
    } else if (node.op >= Op::equal) {
      widths[0] = widths[1] = 1 + below(below(4) == 0 ? 100 : 6);
    } else if (node.op >= Op::shift_left) {
      widths[1] = 1 + below(7);
    }
    for (const unsigned own : widths)
      node.inputs.push_back(value(own, below(depth + 1) == 0 ? 0 : depth));
    return add(std::move(node));
  }

  std::mt19937 random_;
};

unsigned count(const Segment& segment, Op op) {
  return std::ranges::count(segment.nodes, op, &Node::op);
}

TEST(Graph, EveryPassKeepsTheValuesOfRandomGraphs) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    RandomGraph graph(seed);
    Kernel kernel = graph.kernel;
    narrow(kernel);
    balance_chains(kernel.segments[0]);
    fit_operations(kernel.segments[0], find_part("xc7"), seed % 2 == 0 ? 5000 : 2000);
    narrow(kernel);
    for (unsigned trial = 0; trial < 8; ++trial) {
      std::vector<APInt> inputs;
      inputs.reserve(graph.kernel.variables.size());
      for (const Variable& variable : graph.kernel.variables)
        inputs.push_back(graph.bits(variable.width));
      ASSERT_EQ(run(kernel.segments[0], inputs), run(graph.kernel.segments[0], inputs))
          << "seed " << seed;
    }
  }
}

class OneSegment : public testing::Test {
protected:
  NodeId input(unsigned width) {
    kernel.variables.push_back({"input", width});
    return builder.read(kernel.variables.size() - 1, width);
  }

  Segment& send(NodeId word) {
    builder.effect(Op::send, 0, {builder.constant(1, 1), word});
    return kernel.segments.emplace_back(Segment{.nodes = std::move(builder).finish()});
  }

  Builder builder;
  Kernel kernel;
};

TEST_F(OneSegment, MasksAndFixedShiftsAreOnlyWires) {
  const NodeId low = builder.both(input(32), builder.constant(32, 0xff));
  const NodeId high = builder.shift(Op::shift_left, input(32), builder.constant(32, 8));
  for (const Node& node : send(builder.add(low, high)).nodes)
    EXPECT_TRUE(node.op <= Op::spread || node.op == Op::send);
}

TEST_F(OneSegment, ACounterKeepsOnlyTheBitsThatAreUsed) {
  const NodeId counter = input(64);
  builder.effect(Op::write, 0,
                 {builder.constant(1, 1), builder.add(counter, builder.constant(64, 1))});
  send(builder.slice(counter, 2, 8));
  narrow(kernel);
  EXPECT_EQ(kernel.variables[0].width, 10);
}

TEST_F(OneSegment, AProductTakesAsFewDspsAsItsWidthsAllow) {
  const NodeId product =
      builder.multiply(builder.resize(input(24), 64), builder.resize(input(24), 64), 64);
  Segment& segment = send(builder.multiply(product, builder.constant(64, 1023), 64));
  fit_operations(segment, find_part("xc7"), 5000);
  EXPECT_EQ(count(segment, Op::multiply), 2);
}

} // namespace
} // namespace headrace::fpga
