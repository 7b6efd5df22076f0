// The builder's logic and arithmetic. Each keeps only the bits whose result is in doubt.

#include "fpga/graph/builder.h"

using namespace llvm;

namespace headrace::fpga {

unsigned Builder::common_high_bits(NodeId first, NodeId second) const {
  const KnownBits common = known(first).intersectWith(known(second));
  return (common.Zero | common.One).countl_one();
}

NodeId Builder::bit_not(NodeId value) {
  const Node node = nodes_[value];
  switch (node.op) {
  case Op::constant:
    return constant(~node.value);
  case Op::bit_not:
    return node.inputs[0];
  case Op::spread:
    return spread(bit_not(node.inputs[0]), node.width);
  case Op::concat: {
    if (const unsigned bits = signed_bits(value); bits < node.width)
      return resize(bit_not(slice(value, 0, bits)), node.width, true);
    SmallVector<NodeId> parts;
    for (const NodeId part : node.inputs)
      parts.push_back(bit_not(part));
    return concat(parts);
  }
  default:
    return make(Op::bit_not, node.width, {value});
  }
}

NodeId Builder::bitwise(Op op, NodeId first, NodeId second) {
  const unsigned bits = width(first);
  if (first == second)
    return op == Op::bit_xor ? constant(bits, 0) : first;
  if (first > second)
    std::swap(first, second);
  if (nodes_[second].op == Op::bit_not && nodes_[second].inputs[0] == first)
    return constant(op == Op::bit_and ? APInt::getZero(bits) : APInt::getAllOnes(bits));

  // What becomes of each bit: 0 and 1 mean that the first input is known to be that, 2 and 3 the
  // same of the second, and 4 that it takes a gate.
  const KnownBits a = known(first);
  const KnownBits b = known(second);
  const auto fate = [&](unsigned bit) -> unsigned {
    if (a.Zero[bit] || a.One[bit])
      return a.One[bit];
    return b.Zero[bit] || b.One[bit] ? 2 + b.One[bit] : 4;
  };
  if (a.isUnknown() && b.isUnknown()) {
    const unsigned kept = std::max(signed_bits(first), signed_bits(second));
    if (kept == bits)
      return make(op, bits, {first, second});
    return resize(bitwise(op, slice(first, 0, kept), slice(second, 0, kept)), bits, true);
  }
  SmallVector<NodeId> parts;
  for (unsigned low = 0, high = 0; low < bits; low = high) {
    const unsigned own = fate(low);
    while (high < bits && fate(high) == own)
      ++high;
    const NodeId x = slice(first, low, high - low);
    const NodeId y = slice(second, low, high - low);
    const auto [fixed, other] = own < 2 ? std::pair(x, y) : std::pair(y, x);
    const bool is_one = own % 2 == 1;
    if (own == 4)
      parts.push_back(bitwise(op, x, y));
    else if (op == Op::bit_xor)
      parts.push_back(is_one ? bit_not(other) : other);
    else
      parts.push_back(is_one == (op == Op::bit_and) ? other : fixed);
  }
  return concat(parts);
}

NodeId Builder::select(NodeId bit, NodeId if_set, NodeId if_clear) {
  if (const auto value = as_constant(bit))
    return value->isOne() ? if_set : if_clear;
  if (if_set == if_clear)
    return if_set;
  if (nodes_[bit].op == Op::bit_not)
    return select(nodes_[bit].inputs[0], if_clear, if_set);
  const unsigned bits = width(if_set);
  if (const auto value = as_constant(if_set); value && bits == 1)
    return value->isOne() ? either(bit, if_clear) : both(bit_not(bit), if_clear);
  if (const auto value = as_constant(if_clear); value && bits == 1)
    return value->isOne() ? either(bit_not(bit), if_set) : both(bit, if_set);

  const auto part = [&](unsigned low, unsigned count) {
    return select(bit, slice(if_set, low, count), slice(if_clear, low, count));
  };
  if (const unsigned high = common_high_bits(if_set, if_clear))
    return concat({part(0, bits - high), slice(if_set, bits - high, high)});
  if (const unsigned low = (known(if_set).Zero & known(if_clear).Zero).countr_one())
    return place(part(low, bits - low), low, bits);
  if (const unsigned kept = std::max(signed_bits(if_set), signed_bits(if_clear)); kept < bits)
    return resize(part(0, kept), bits, true);
  return make(Op::select, bits, {bit, if_set, if_clear});
}

NodeId Builder::add(NodeId first, NodeId second) {
  const unsigned bits = width(first);
  if (as_constant(first) && as_constant(second))
    return constant(*as_constant(first) + *as_constant(second));
  // Nothing carries out of low bits in which the inputs never meet.
  if (const unsigned low = (known(first).Zero | known(second).Zero).countr_one())
    return concat({either(slice(first, 0, low), slice(second, 0, low)),
                   add(slice(first, low, bits - low), slice(second, low, bits - low))});
  if (bits == 1)
    return bitwise(Op::bit_xor, first, second);
  for (const bool is_signed : {false, true}) {
    const unsigned kept = 1 + (is_signed ? std::max(signed_bits(first), signed_bits(second))
                                         : std::max(unsigned_bits(first), unsigned_bits(second)));
    if (kept < bits)
      return resize(add(slice(first, 0, kept), slice(second, 0, kept)), bits, is_signed);
  }
  return make(Op::add, bits, {std::min(first, second), std::max(first, second)});
}

NodeId Builder::subtract(NodeId first, NodeId second) {
  const unsigned bits = width(first);
  if (const auto value = as_constant(second))
    return add(first, constant(-*value));
  if (first == second || bits == 1)
    return bitwise(Op::bit_xor, first, second);
  if (const unsigned low = known(second).countMinTrailingZeros())
    return concat({slice(first, 0, low),
                   subtract(slice(first, low, bits - low), slice(second, low, bits - low))});
  const unsigned kept = 1 + std::min(std::max(unsigned_bits(first), unsigned_bits(second)),
                                     std::max(signed_bits(first), signed_bits(second)));
  if (kept < bits)
    return resize(subtract(slice(first, 0, kept), slice(second, 0, kept)), bits, true);
  return make(Op::subtract, bits, {first, second});
}

NodeId Builder::multiply(NodeId first, NodeId second, unsigned bits) {
  unsigned zeros = 0;
  for (NodeId* factor : {&first, &second}) {
    const unsigned low = known(*factor).countMinTrailingZeros();
    if (is_zero(*factor) || zeros + low >= bits)
      return constant(bits, 0);
    *factor = slice(*factor, low, unsigned_bits(*factor) - low);
    zeros += low;
  }
  const unsigned kept = std::min(bits - zeros, width(first) + width(second));
  first = slice(first, 0, std::min(kept, width(first)));
  second = slice(second, 0, std::min(kept, width(second)));
  if (width(first) < width(second))
    std::swap(first, second);

  NodeId product = 0;
  if (as_constant(first) && as_constant(second))
    product = constant(as_constant(first)->zext(kept) * as_constant(second)->zext(kept));
  else if (width(second) == 1)
    product = both(first, spread(second, width(first)));
  else
    product = make(Op::multiply, kept, {first, second});
  return place(product, zeros, bits);
}

NodeId Builder::shift(Op op, NodeId value, NodeId amount) {
  const unsigned bits = width(value);
  if (op == Op::shift_right_signed && known(value).isNonNegative())
    op = Op::shift_right;
  if (is_zero(value))
    return value;
  if (const auto fixed = as_constant(amount)) {
    const bool is_signed = op == Op::shift_right_signed;
    const unsigned by = fixed->getLimitedValue(is_signed ? bits - 1 : bits);
    return op == Op::shift_left ? place(value, by, bits)
                                : resize(slice(value, by, bits - by), bits, is_signed);
  }
  constexpr unsigned widest_amount = 32;
  if (width(amount) > std::min(unsigned_bits(amount), widest_amount))
    return shift(op, value, slice(amount, 0, std::min(unsigned_bits(amount), widest_amount)));
  const std::uint64_t most = known(amount).getMaxValue().getZExtValue();
  const std::uint64_t kept = op == Op::shift_right_signed
                                 ? signed_bits(value)
                                 : unsigned_bits(value) + (op == Op::shift_left ? most : 0);
  if (kept < bits)
    return resize(shift(op, slice(value, 0, kept), amount), bits, op == Op::shift_right_signed);
  return make(op, bits, {value, amount});
}

NodeId Builder::equal(NodeId first, NodeId second) {
  if (first == second)
    return constant(1, 1);
  if (const std::optional<bool> answer = KnownBits::eq(known(first), known(second)))
    return constant(1, *answer);
  const unsigned bits = width(first);
  if (bits == 1)
    return bit_not(bitwise(Op::bit_xor, first, second));
  const unsigned low = (known(first).Zero & known(second).Zero).countr_one();
  const unsigned high = std::min(bits - common_high_bits(first, second),
                                 std::max(signed_bits(first), signed_bits(second)));
  if (low < high && high - low < bits)
    return equal(slice(first, low, high - low), slice(second, low, high - low));
  return make(Op::equal, 1, {std::min(first, second), std::max(first, second)});
}

NodeId Builder::less(NodeId first, NodeId second, bool is_signed) {
  if (first == second)
    return constant(1, 0);
  const auto compare = is_signed ? KnownBits::slt : KnownBits::ult;
  if (const std::optional<bool> answer = compare(known(first), known(second)))
    return constant(1, *answer);
  const unsigned bits = width(first);
  if (bits == 1)
    return is_signed ? both(first, bit_not(second)) : both(bit_not(first), second);
  const auto part = [&](unsigned low, unsigned high, bool has_sign) {
    return less(slice(first, low, high - low), slice(second, low, high - low), has_sign);
  };
  if (const unsigned high = common_high_bits(first, second))
    return part(0, bits - high, false);
  if (const unsigned kept = std::max(signed_bits(first), signed_bits(second)); kept < bits)
    return part(0, kept, is_signed);
  // Low bits cannot make the first the less if they are all 1 in it, or all 0 in the second.
  const unsigned low = (known(first).One | known(second).Zero).countr_one();
  if (low != 0)
    return part(std::min(low, bits - 1), bits, is_signed);
  if (!is_signed && is_zero(first))
    return bit_not(equal(first, second));
  if (const auto limit = as_constant(second); limit && limit->isOne() && !is_signed)
    return equal(first, constant(bits, 0));
  return make(is_signed ? Op::less_signed : Op::less, 1, {first, second});
}

} // namespace headrace::fpga
