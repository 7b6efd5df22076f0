#include "fpga/graph/fit.h"

#include "fpga/graph/builder.h"

using namespace llvm;

namespace headrace::fpga {
namespace {

constexpr unsigned most_constant_digits = 3;
/// A product with a factor this narrow is cheaper as a few adders.
constexpr unsigned narrowest_dsp_factor = 4;

class Fitter {
public:
  Fitter(Builder& builder, const Part& part, Picoseconds period)
      : builder_(builder), part_(part), widest_(part.widest_adder(period)),
        widest_amount_(part.widest_shift_amount(period)) {}

  NodeId add(NodeId first, NodeId second, NodeId carry) {
    const unsigned bits = builder_.width(first);
    SmallVector<NodeId> parts;
    const unsigned step = bits <= widest_ ? bits : divideCeil(bits, divideCeil(bits, widest_ - 2));
    for (unsigned low = 0; low < bits; low += step) {
      const unsigned count = std::min(step, bits - low);
      // Below each input is a copy of the carry, and above it room for the next.
      const auto piece = [&](NodeId value) {
        return builder_.resize(builder_.concat({carry, builder_.slice(value, low, count)}),
                               count + 2);
      };
      const NodeId sum = builder_.add(piece(first), piece(second));
      parts.push_back(builder_.slice(sum, 1, count));
      carry = builder_.top_bit(sum);
    }
    return builder_.concat(parts);
  }

  NodeId add(NodeId first, NodeId second) {
    const unsigned zeros = (builder_.known(first).Zero | builder_.known(second).Zero).countr_one();
    const unsigned top =
        std::max(builder_.unsigned_bits(first), builder_.unsigned_bits(second)) + 1;
    return std::min(top, builder_.width(first)) <= zeros + widest_
               ? builder_.add(first, second)
               : add(first, second, builder_.constant(1, 0));
  }

  NodeId subtract(NodeId first, NodeId second) {
    return builder_.width(first) <= widest_
               ? builder_.subtract(first, second)
               : add(first, builder_.bit_not(second), builder_.constant(1, 1));
  }

  NodeId less(NodeId first, NodeId second, bool is_signed) {
    const unsigned bits = builder_.width(first);
    if (bits <= 2 * widest_)
      return builder_.less(first, second, is_signed);
    const auto high = [&](NodeId value) {
      return builder_.slice(value, bits / 2, bits - bits / 2);
    };
    const auto low = [&](NodeId value) { return builder_.slice(value, 0, bits / 2); };
    const NodeId by_low = less(low(first), low(second), false);
    const NodeId by_high = less(high(first), high(second), is_signed);
    return builder_.select(builder_.equal(high(first), high(second)), by_low, by_high);
  }

  NodeId shift(Op op, NodeId value, NodeId amount) {
    const unsigned bits = builder_.width(value);
    const unsigned useful = std::min(Log2_32_Ceil(bits), builder_.width(amount));
    NodeId result = value;
    for (unsigned low = 0; low < useful; low += widest_amount_) {
      const NodeId part = builder_.slice(amount, low, std::min(widest_amount_, useful - low));
      result = builder_.shift(op, result, builder_.concat({builder_.constant(low, 0), part}));
    }
    const NodeId excess = builder_.slice(amount, useful, builder_.width(amount) - useful);
    return builder_.select(builder_.equal(excess, builder_.constant(builder_.width(excess), 0)),
                           result, builder_.shift(op, value, builder_.constant(32, bits)));
  }

  NodeId multiply(NodeId wide, NodeId narrow, unsigned bits) {
    for (const auto& [factor, other] : {std::pair(wide, narrow), std::pair(narrow, wide)})
      if (const auto value = builder_.as_constant(factor))
        if (const auto product = by_digits(other, *value, bits))
          return *product;
    SmallVector<NodeId> terms;
    for (unsigned low = 0; low < builder_.width(narrow); low += part_.dsp_narrow_bits)
      for (unsigned high = 0; high < builder_.width(wide) && low + high < bits;
           high += part_.dsp_wide_bits)
        add_product(piece(wide, high, part_.dsp_wide_bits, bits - low - high),
                    piece(narrow, low, part_.dsp_narrow_bits, bits - low - high), low + high, bits,
                    terms);
    return sum(terms);
  }

private:
  NodeId piece(NodeId value, unsigned low, unsigned most, unsigned room) {
    return builder_.slice(value, low, std::min({most, room, builder_.width(value) - low}));
  }

  void add_product(NodeId first, NodeId second, unsigned low, unsigned bits,
                   SmallVectorImpl<NodeId>& terms) {
    if (builder_.width(first) < builder_.width(second))
      std::swap(first, second);
    const unsigned rows = builder_.width(second);
    const unsigned step = rows < narrowest_dsp_factor ? 1 : rows;
    for (unsigned row = 0; row < rows; row += step) {
      const NodeId product =
          builder_.multiply(first, builder_.slice(second, row, step), bits - low);
      terms.push_back(builder_.place(product, low + row, bits));
    }
  }

  NodeId sum(ArrayRef<NodeId> terms) {
    if (terms.size() == 1)
      return terms[0];
    const NodeId low = sum(terms.take_front(terms.size() / 2));
    return add(low, sum(terms.drop_front(terms.size() / 2)));
  }

  /// By the signed digits of a constant, in which a run of ones costs two.
  std::optional<NodeId> by_digits(NodeId value, const APInt& factor, unsigned bits) {
    std::array<SmallVector<NodeId>, 2> terms;
    APInt rest = factor.zext(bits + 1);
    while (rest.countr_zero() < bits) {
      if (terms[0].size() + terms[1].size() == most_constant_digits)
        return std::nullopt;
      const unsigned low = rest.countr_zero();
      const bool is_negative = low + 1 < bits && rest[low + 1];
      terms[is_negative].push_back(builder_.place(value, low, bits));
      const APInt digit = APInt::getOneBitSet(bits + 1, low);
      rest = is_negative ? rest + digit : rest - digit;
    }
    const NodeId positive = terms[0].empty() ? builder_.constant(bits, 0) : sum(terms[0]);
    return terms[1].empty() ? positive : subtract(positive, sum(terms[1]));
  }

  Builder& builder_;
  const Part& part_;
  unsigned widest_;
  unsigned widest_amount_;
};

} // namespace

void fit_operations(Segment& segment, const Part& part, Picoseconds period) {
  rewrite(segment, [&](Builder& builder, NodeId id, ArrayRef<NodeId> inputs) {
    const Node& node = segment.nodes[id];
    Fitter fitter(builder, part, period);
    switch (node.op) {
    case Op::add:
      return fitter.add(inputs[0], inputs[1]);
    case Op::subtract:
      return fitter.subtract(inputs[0], inputs[1]);
    case Op::multiply:
      return fitter.multiply(inputs[0], inputs[1], node.width);
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_signed:
      return fitter.shift(node.op, inputs[0], inputs[1]);
    case Op::less:
    case Op::less_signed:
      return fitter.less(inputs[0], inputs[1], node.op == Op::less_signed);
    default:
      return builder.copy(node, inputs);
    }
  });
}

} // namespace headrace::fpga
